"""How soon `etch lsp` answers: python benchmarks/editing.py

It compares the server's CPU time with that of a check in a process that has already started.
"""

import asyncio
import gc
import statistics
import sys
import time
from pathlib import Path

import psutil
from lsprotocol import types as lsp
from pytest_lsp import make_test_lsp_client

from etchdsl import shipped
from etchdsl.game.loading import check, locate

RULES = shipped.games()["etchinstone"]
RUNS = 11
# Each is added to the rules, with the cursor at its end.
EDITS = {
    "a sound edit": "value extra_{} = region",
    "a half-typed line": "value extra_{} = region +",
    "completion": "value extra_{} = foe.",
}


def one_check() -> float:
    began = time.process_time()
    check(locate(RULES), build=True).report.raise_if_failed()
    return time.process_time() - began


async def main() -> None:
    gc.set_threshold(200_000)  # as the command does
    client, text, uri = make_test_lsp_client(), RULES.read_text(encoding="utf-8"), RULES.as_uri()
    await client.start_io(sys.executable, str(Path(__file__).parents[1] / "cli.py"), "lsp")
    (server,) = psutil.Process().children()
    await client.initialize_session(lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=shipped.ROOT.as_uri()))
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "etch", 0, text)))
    await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    for title, line in EDITS.items():
        pairs = []
        for run in range(RUNS):
            began, added = sum(server.cpu_times()[:2]), line.format(run)
            change = lsp.TextDocumentContentChangeWholeDocument(text + added)
            document = lsp.VersionedTextDocumentIdentifier(run + 1, uri)
            client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
            await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
            if title == "completion":
                began, cursor = sum(server.cpu_times()[:2]), lsp.Position(text.count("\n"), len(added))
                request = lsp.CompletionParams(lsp.TextDocumentIdentifier(uri), cursor)
                assert await client.text_document_completion_async(request)
            pairs.append((sum(server.cpu_times()[:2]) - began, one_check()))
        answer, checking = map(statistics.median, zip(*pairs, strict=True))
        print(f"{title:<20}{answer:6.2f} s  {answer / checking:4.1f} times a check")
    await client.shutdown_session()
    await client.stop()


if __name__ == "__main__":
    asyncio.run(main())
