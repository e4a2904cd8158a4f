"""Drive `etch lsp` through a real client. The server is started once, and each test has a folder of its own."""

import asyncio
import sys

import pytest
import pytest_lsp
from doc_samples import ROOT
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient

pytestmark = pytest.mark.asyncio(loop_scope="module")
COMMAND = [sys.executable, str(ROOT / "cli.py"), "lsp"]


@pytest_lsp.fixture(scope="module", config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    lsp_client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()
    assert lsp_client._server.returncode == 0


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Buffer:
    """An open file, as an editor on Windows has it."""

    def __init__(self, client, path):
        self.client, self.uri, self.version = client, path.as_uri(), 1
        self.id, self.text = lsp.TextDocumentIdentifier(self.uri), path.read_text("utf-8").replace("\n", "\r\n")
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(self.uri, "", 1, self.text)))

    def change(self, old, new):
        assert old in self.text
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(self.text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def after(self, words):
        head = self.text[: self.text.index(words) + len(words)]
        return lsp.Position(head.count("\n"), units(head.rpartition("\n")[2]))

    def edited(self, edits):
        rows = [row.encode("utf-16-le") for row in self.text.split("\r\n")]
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = edit.range.start, edit.range.end
            row, text = rows[start.line], edit.new_text.encode("utf-16-le")
            rows[start.line] = row[: 2 * start.character] + text + row[2 * end.character :]
        return "\r\n".join(row.decode("utf-16-le") for row in rows)

    async def faults(self, count, uri=None):
        async with asyncio.timeout(60):
            while len(self.client.diagnostics.get(uri or self.uri, [None] * 99)) != count:
                await self.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return self.client.diagnostics[uri or self.uri]

    async def hover(self, words):
        return (await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.after(words)))).contents.value


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("base.rules", "🐺 {player} has {total}", "🐺 {player} has {totl}"),
        ("base.rules", ">= rounds:", ">= rounds"),
        ("base.rules", "is not Color", "!= Color"),
        ("base.rules", "put top", "put the top"),
        ("beasts.rules", "eater.prey is cub", "eater.prey==cub"),
        ("cards/beasts.yaml", "[fierce 2]", "[feirce 2]"),
    ],
)
async def test_a_slip_is_marked_as_it_is_typed_and_its_quick_fix_mends_it(client, den, file, right, wrong):
    buffer = Buffer(client, den / file)
    sound = buffer.text
    buffer.change(right, wrong)
    (fault,) = await buffer.faults(1)
    request = lsp.CodeActionParams(buffer.id, fault.range, lsp.CodeActionContext([fault]))
    (fix,) = await client.text_document_code_action_async(request)
    assert buffer.edited(fix.edit.changes[buffer.uri]) == sound
    buffer.change(buffer.text, sound)
    await buffer.faults(0)
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(buffer.id))


async def test_unsaved_rules_count_for_the_other_files_until_they_are_closed(client, den):
    rules, cards = Buffer(client, den / "beasts.rules"), (den / "cards/beasts.yaml").as_uri()
    rules.change("size: number", "size: number, at most 2")
    (fault,) = await rules.faults(1, cards)
    assert fault.range.start == lsp.Position(2, 8)
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(rules.id))
    await rules.faults(0, cards)


async def test_a_fault_in_a_sheet_shows_on_the_line_that_names_it(client, den):
    (den / "cards/winter.csv").write_text("id,color\ncub,pink\n")
    rules = Buffer(client, den / "winter.rules")
    rules.change("winter.yaml", "winter.csv")
    (fault,) = await rules.faults(1)
    assert fault.range.start == rules.after("from ")
    assert fault.message.startswith("winter.csv, cell B2: `pink` is not a Color")


async def test_names_are_explained_and_found_beside_a_syntax_error(client, den):
    rules, cards = Buffer(client, den / "base.rules"), Buffer(client, den / "cards/beasts.yaml")
    rules.change("gain(pet.size)", "gain(pet.")
    assert "# What a beast deals.\nvalue strength(beast: Beast) = beast.bite" in await rules.hover("sum(str")
    assert "size: 3\nbite: 3 red" in await rules.hover("ability of dire")
    assert "Bites for {bonus} more." in await cards.hover("[fie")

    items = await client.text_document_completion_async(lsp.CompletionParams(rules.id, rules.after("gain(pet.")))
    assert ("size", "a number") in [(item.label, item.detail) for item in items]

    home = await client.text_document_definition_async(lsp.DefinitionParams(rules.id, rules.after("eater: Be")))
    assert (home.uri, home.range.start) == ((den / "beasts.rules").as_uri(), lsp.Position(16, 5))

    request = lsp.ReferenceParams(lsp.ReferenceContext(True), cards.id, cards.after("prey: c"))
    files = [each.uri.rpartition("/")[2] for each in await client.text_document_references_async(request)]
    assert files == ["base.examples"] * 3 + ["base.rules", "beasts.rules"] + ["beasts.yaml"] * 2

    outline = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(rules.id))
    inner = {each.name: [child.name for child in each.children] for each in outline}
    assert (inner["turn"], inner["each Player has"], inner["Side"]) == ([], ["hand", "points"], ["left", "right"])
    outline = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(cards.id))
    assert [each.name for each in outline] == ["dire_wolf", "cub"]


async def test_a_rename_lands_on_the_word_after_emoji_and_loose_accents(client, den):
    rules = Buffer(client, den / "base.rules")
    rules.change("{player} has", "{player}, cafe\u0301, has")
    edit = await client.text_document_rename_async(lsp.RenameParams(rules.id, rules.after("has {t"), "might"))
    assert rules.edited(edit.changes[rules.uri]) == rules.text.replace("total", "might").replace(
        "(might,", "(total: might,"
    )
    with pytest.raises(JsonRpcException, match="ships with Etch"):
        await client.text_document_prepare_rename_async(lsp.PrepareRenameParams(rules.id, rules.after("- oppo")))


async def test_a_word_is_colored_as_a_keyword_only_where_it_is_one(client, tmp_path):
    (tmp_path / "a.rules").write_text("value card = 12  # twelve\n")
    rules = Buffer(client, tmp_path / "a.rules")
    tokens = await client.text_document_semantic_tokens_full_async(lsp.SemanticTokensParams(rules.id))
    keyword, variable, number, comment = 0, 1, 3, 4
    assert list(tokens.data) == [0, 0, 5, keyword, 0, 0, 6, 4, variable, 0, 0, 7, 2, number, 0, 0, 4, 8, comment, 0]


async def test_yaml_that_is_no_card_file_is_left_alone(client, den):
    (den / "notes.yaml").write_text("to do: [")
    notes = Buffer(client, den / "notes.yaml")
    assert await client.text_document_hover_async(lsp.HoverParams(notes.id, lsp.Position(0, 1))) is None
    assert not await client.text_document_completion_async(lsp.CompletionParams(notes.id, lsp.Position(9, 9)))
    assert notes.uri not in client.diagnostics
