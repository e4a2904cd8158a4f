"""The Language Server Protocol's messages, each handed to the module that can answer it."""

import asyncio
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from etchdsl.diagnostics import Diagnostic, Place
from etchdsl.editor import outline
from etchdsl.editor.analysis import Analysis, is_rules, real
from etchdsl.editor.completion import complete
from etchdsl.editor.hover import describe
from etchdsl.editor.positions import Positions
from etchdsl.editor.project import Project
from etchdsl.editor.renaming import Refusal, Renaming

_PAUSE = 0.02  # seconds, so that the keystrokes that came during one check share the next
_WATCHED = "**/*.{rules,examples,yaml,yml,json,csv,tsv,xlsx,ods}"
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
_COMPLETION_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "card": lsp.CompletionItemKind.Constant,
    "member": lsp.CompletionItemKind.EnumMember,
    "type": lsp.CompletionItemKind.Class,
    "moment": lsp.CompletionItemKind.Event,
}
_SYMBOL_KINDS = {
    **dict.fromkeys(("phase", "to", "before", "after"), lsp.SymbolKind.Function),
    **dict.fromkeys(("card", "group", "extend", "change"), lsp.SymbolKind.Class),
    **dict.fromkeys(("trait", "rule", "variant", "ability"), lsp.SymbolKind.Interface),
    **dict.fromkeys(("value", "option"), lsp.SymbolKind.Variable),
    "kind": lsp.SymbolKind.Enum,
    "member": lsp.SymbolKind.EnumMember,
    "field": lsp.SymbolKind.Field,
    "moment": lsp.SymbolKind.Event,
    "example": lsp.SymbolKind.Method,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would take a form feed or U+2028 for a line's end as it applies an edit.
        super().__init__("etch", "", lsp.TextDocumentSyncKind.Full)
        self.project = Project()
        self._opened: dict[str, str] = {}  # each open file's URI
        self._marked: set[str] = set()  # the URIs that show faults
        self._waiting: asyncio.TimerHandle | None = None

    def positions(self) -> Positions:
        return Positions(self.project, self.workspace.position_codec)

    def spot(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> Place:
        return self.positions().place(file_of(document.uri), position)

    def uri(self, file: str) -> str:
        """As the editor would write it, which may be through a link."""
        if file in self._opened:
            return self._opened[file]
        for folder in self.project.folders:
            if Path(file).is_relative_to(real(folder)):
                return Path(folder, Path(file).relative_to(real(folder))).as_uri()
        return Path(file).as_uri()

    def changed(self) -> None:
        documents = self.workspace.text_documents.values()
        self._opened = {file_of(each.uri): each.uri for each in documents if uris.to_fs_path(each.uri)}
        self.project.buffers = {
            file: self.workspace.get_text_document(uri).source for file, uri in self._opened.items()
        }
        folders = [*(folder.uri for folder in self.workspace.folders.values()), self.workspace.root_uri or ""]
        self.project.folders = list(dict.fromkeys(filter(None, map(uris.to_fs_path, folders))))
        if self._waiting:
            self._waiting.cancel()
        self._waiting = asyncio.get_running_loop().call_later(_PAUSE, self._publish)

    def _publish(self) -> None:
        """The faults of each open file's game, in whichever of its files they are."""
        games = {file: game for file in self._opened if (game := self.project.game_of(file))}
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in [*self._marked, *map(self.uri, games)]}
        for game in dict.fromkeys(games.values()):
            for place, _, diagnostic in self.faults(game):
                if diagnostic not in (listed := found.setdefault(self.uri(place.file), [])):
                    listed.append(diagnostic)
        self._marked = {uri for uri, listed in found.items() if listed}
        versions = {each.uri: each.version for each in self.workspace.text_documents.values()}
        for uri, listed in found.items():
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, listed, versions.get(uri)))

    def faults(self, game: Analysis) -> Iterator[tuple[Place, Diagnostic, lsp.Diagnostic]]:
        positions = self.positions()

        def shown(fault: Diagnostic) -> tuple[Place, str]:
            place = game.shown_at(fault.place)
            cell = f"{Path(fault.place.file).name}, {fault.place.cell}: " if fault.place.cell else ""
            return place, f"{cell}{fault.message}\n{fault.hint}".strip()

        for fault in game.faults:
            place, message = shown(fault)
            notes = [
                lsp.DiagnosticRelatedInformation(lsp.Location(self.uri(at.file), positions.range(at)), words)
                for at, words in map(shown, fault.notes)
            ]
            span, severity = positions.range(place), _SEVERITIES[fault.severity]
            yield place, fault, lsp.Diagnostic(span, message, severity, source="etch", related_information=notes)


def file_of(uri: str) -> str:
    """A document that is no file, such as an untitled one, belongs to no game."""
    path = uris.to_fs_path(uri)
    return real(path) if path else ""


def _is_news(record: logging.LogRecord) -> bool:
    """A refused rename is an answer, and should leave no traceback in the editor's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_news)
server = Server()


@server.feature(lsp.INITIALIZED)
def watch(ls: Server, params: lsp.InitializedParams) -> None:
    ls.changed()
    can = ls.client_capabilities.workspace
    if can and can.did_change_watched_files and can.did_change_watched_files.dynamic_registration:
        options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(_WATCHED)])
        wish = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(lsp.RegistrationParams([wish]))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def changed(ls: Server, params: object) -> None:
    ls.changed()


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def quick_fixes(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    file, fixes = file_of(params.text_document.uri), []
    game = ls.project.game_of(file)
    for place, fault, diagnostic in ls.faults(game) if game else []:
        is_near = params.range.start.line <= diagnostic.range.start.line <= params.range.end.line
        if place.file == file and is_near and fault.replacement is not None:
            place, text = _spaced(fault.source, place, fault.replacement)
            title = f"Write `{text.strip()}`" if text else "Take it out"
            edit = lsp.WorkspaceEdit({params.text_document.uri: [lsp.TextEdit(ls.positions().range(place), text)]})
            fixes.append(lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, [diagnostic], True, edit=edit))
    return fixes


def _spaced(row: str, place: Place, text: str) -> tuple[Place, str]:
    """A word that replaces a sign must not run into its neighbours, and one that goes takes a space along."""
    before, after = row[: place.column - 1][-1:], row[place.column - 1 + place.length :][:1]
    if not text:
        return place._replace(column=place.column - 1, length=place.length + 1) if before == " " else place, ""
    left, right = (" " if re.fullmatch(r"\w\w", pair) else "" for pair in (before + text[0], text[-1] + after))
    return place, left + text + right


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    return [
        lsp.CompletionItem(
            word,
            kind=_COMPLETION_KINDS.get(sort, lsp.CompletionItemKind.Variable),
            detail=detail or None,
            sort_text=f"{rank:05}",
        )
        for rank, (word, sort, detail) in enumerate(
            complete(ls.project, ls.spot(params.text_document, params.position))
        )
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    found = describe(ls.project, ls.spot(params.text_document, params.position))
    if not found:
        return None
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1]), ls.positions().range(found[0]))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    spot = ls.spot(params.text_document, params.position)
    game = ls.project.game_of(spot.file)
    if game and (mention := game.at(spot)) and (place := game.definition(mention.symbol)):
        place = game.shown_at(place)
        return lsp.Location(ls.uri(place.file), ls.positions().range(place))
    return None


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def references(ls: Server, params: lsp.ReferenceParams) -> list[lsp.Location]:
    spot, positions = ls.spot(params.text_document, params.position), ls.positions()
    game = ls.project.game_of(spot.file)
    if not game or not (mention := game.at(spot)):
        return []
    related = ls.project.related(game, mention)
    places = {other.shown_at(each.place) for other, mentions in related.items() for each in mentions}
    if not params.context.include_declaration:
        places -= {game.definition(mention.symbol)}
    return [lsp.Location(ls.uri(place.file), positions.range(place)) for place in sorted(places)]


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder:
    try:
        renaming = Renaming(ls.project, ls.spot(params.text_document, params.position))
    except Refusal as refusal:
        raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None
    return lsp.PrepareRenamePlaceholder(ls.positions().range(renaming.mention.place), renaming.old)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(ls: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    try:
        edits = Renaming(ls.project, ls.spot(params.text_document, params.position)).to(params.new_name)
    except Refusal as refusal:
        raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None
    changes: dict[str, list[lsp.TextEdit]] = {}
    positions = ls.positions()
    for place, text in sorted(edits.items()):
        changes.setdefault(ls.uri(place.file), []).append(lsp.TextEdit(positions.range(place), text))
    return lsp.WorkspaceEdit(changes)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    file, positions = file_of(params.text_document.uri), ls.positions()

    def symbol(heading: outline.Heading) -> lsp.DocumentSymbol:
        name, word, place, last_line, inner = heading
        kind, whole = _SYMBOL_KINDS.get(word, lsp.SymbolKind.Namespace), positions.lines(file, place.line, last_line)
        detail = None if name.startswith(f"{word} ") else word
        return lsp.DocumentSymbol(name, kind, whole, positions.range(place), detail, children=list(map(symbol, inner)))

    if is_rules(file):
        return list(map(symbol, outline.of_rules(file, ls.project.rows(file))))
    game = ls.project.game_of(file)
    return list(map(symbol, outline.of_cards(file, game))) if game else []


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(outline.COLORS, []))
def colors(ls: Server, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
    file, positions = file_of(params.text_document.uri), ls.positions()
    if not is_rules(file):
        return None
    data, last = [], lsp.Position(0, 0)
    for place, color in outline.colored(file, ls.project.rows(file)):
        span = positions.range(place)
        down = span.start.line - last.line
        across = span.start.character - (0 if down else last.character)
        data += [down, across, span.end.character - span.start.character, outline.COLORS.index(color), 0]
        last = span.start
    return lsp.SemanticTokens(data)
