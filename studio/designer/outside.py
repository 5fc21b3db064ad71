"""Tools from MCP servers, for the length of one turn. A server that fails gives no tools, and spoils nothing else."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from playproof.contracts.errors import BadInput
from playproof.studio.settings import McpServer

CONNECT_SECONDS = 20
CALL_SECONDS = 60
_MOST_TOOLS = 64


def _cause(error: BaseException) -> str:
    """Its kind alone, since a message may hold the server's URL, and that may hold a key."""
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else type(error).__name__


@dataclass(frozen=True)
class OutsideTool:
    client: Any
    own_name: str
    schema: dict[str, Any]
    only_reads: bool

    async def call(self, arguments: dict[str, Any]) -> str:
        try:
            result = await self.client.call_tool(self.own_name, arguments, read_timeout_seconds=CALL_SECONDS)
        except Exception as error:
            raise BadInput("tool_failed", f"The tool's server failed ({_cause(error)}).") from None
        text = "\n".join(getattr(part, "text", f"[{part.type}]") for part in result.content)
        if result.is_error:
            raise BadInput("tool_failed", text or "The tool failed.")
        return text or str(result.structured_content or "Done.")


async def _hold(
    name: str, server: McpServer, found: asyncio.Future[dict[str, OutsideTool]], end: asyncio.Event
) -> None:
    """Each has a task of its own, because the SDK cancels the task that opened a connection when that breaks."""
    import httpx2
    from mcp import Client, StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client

    try:
        async with AsyncExitStack() as stack:
            if server.url:
                http = httpx2.AsyncClient(headers=server.headers, timeout=CALL_SECONDS)
                transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
            else:
                how = StdioServerParameters(command=server.command or "", args=server.args, env=server.env)
                transport = stdio_client(how, stack.enter_context(open(os.devnull, "w")))  # noqa: PTH123, SIM115
            client = await stack.enter_async_context(Client(transport))
            listed = (page := await client.list_tools()).tools
            while page.next_cursor and len(listed) < _MOST_TOOLS:
                listed = [*listed, *(page := await client.list_tools(cursor=page.next_cursor)).tools]
            tools = {}
            for tool in listed[:_MOST_TOOLS]:
                shown = re.sub(r"[^A-Za-z0-9_]", "_", f"{name}__{tool.name}")[:64]
                function = {
                    "name": shown,
                    "description": (tool.description or "")[:1000],
                    "parameters": tool.input_schema,
                }
                only_reads = bool(tool.annotations and tool.annotations.read_only_hint)
                tools[shown] = OutsideTool(client, tool.name, {"type": "function", "function": function}, only_reads)
            found.set_result(tools)
            await end.wait()
    except Exception as error:
        if not found.done():
            found.set_exception(error)


@asynccontextmanager
async def connected(
    servers: Mapping[str, McpServer], warn: Callable[[str], None]
) -> AsyncIterator[dict[str, OutsideTool]]:
    end, tools = asyncio.Event(), dict[str, OutsideTool]()
    found = {name: asyncio.Future[dict[str, OutsideTool]]() for name in servers}
    tasks = {name: asyncio.create_task(_hold(name, server, found[name], end)) for name, server in servers.items()}
    try:
        if servers:
            await asyncio.wait(found.values(), timeout=CONNECT_SECONDS)
        for name, answer in found.items():
            if error := answer.exception() if answer.done() else TimeoutError():
                warn(f'The MCP server "{name}" did not answer ({_cause(error)}), so its tools are left out.')
            else:
                tools |= answer.result()
        yield tools
    finally:
        end.set()
        for name, task in tasks.items():
            if not found[name].done():
                task.cancel()
        await asyncio.gather(*tasks.values(), return_exceptions=True)
