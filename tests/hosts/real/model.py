"""A scripted model on loopback. It speaks Anthropic's Messages, OpenAI's Responses and Gemini's API."""

import json
import threading
import uuid
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Call:
    """A reply that calls the tool whose name ends in `tool`. Other replies are text, or a function of the request."""

    tool: str
    arguments: dict


@dataclass
class Conversation:
    """The replies to one prompt, and the requests that asked for them."""

    prompt: str
    replies: deque
    requests: list = field(default_factory=list)

    def text(self, turn=-1):
        """All that the model could read before its reply number `turn`, apart from the tools' definitions."""
        return "\n".join(_strings({key: value for key, value in self.requests[turn].items() if key != "tools"}))


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._conversations = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, prompt, *replies):
        """Give these replies in turn, and then "Done.", whenever `prompt` is the last scripted one in a request."""
        self._conversations[prompt] = Conversation(prompt, deque(replies))
        return self._conversations[prompt]

    def reply(self, request):
        said = "\n".join(_user_texts(request))
        prompt = max(self._conversations, key=said.rfind, default=None)
        # A request without tools is the host's own, such as for a title.
        if prompt is None or prompt not in said or not request.get("tools"):
            return "Done."
        conversation = self._conversations[prompt]
        conversation.requests.append(request)
        reply = conversation.replies.popleft() if conversation.replies else "Done."
        return reply(request) if callable(reply) else reply


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _user_texts(request):
    for message in request.get("messages") or request.get("input") or request.get("contents") or ():
        if message.get("role") == "user":
            parts = message.get("content") or message.get("parts") or ()
            yield from [parts] if isinstance(parts, str) else (part.get("text", "") for part in parts)


def _find_tool(request, call):
    """The tool's full name, and its namespace. One that is not offered is called anyway, so that the host says so."""
    for entry in request.get("tools", ()):
        for tool in entry.get("tools") or entry.get("functionDeclarations") or [entry]:
            if tool.get("name", "").endswith(call.tool):
                return tool["name"], None if tool is entry else entry.get("name")
    return call.tool, None


def _anthropic_events(request, reply, key):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{key}", "name": _find_tool(request, reply)[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": request["model"], "usage": usage}
    return [
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai_events(request, reply, key):
    if isinstance(reply, Call):
        name, namespace = _find_tool(request, reply)
        item = {"type": "function_call", "call_id": key, "name": name, "arguments": json.dumps(reply.arguments)}
        item |= {"namespace": namespace} if namespace else {}
    else:
        item = {"type": "message", "role": "assistant", "id": key, "content": [{"type": "output_text", "text": reply}]}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": key}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": key, "usage": usage}},
    ]


def _gemini_events(request, reply, key):
    is_call = isinstance(reply, Call)
    part = {"functionCall": {"name": _find_tool(request, reply)[0], "args": reply.arguments}} if is_call else None
    content = {"role": "model", "parts": [part or {"text": reply}]}
    return [{"responseId": key, "candidates": [{"content": content, "finishReason": "STOP"}]}]


_APIS = {"/messages": _anthropic_events, "/responses": _openai_events, ":streamGenerateContent": _gemini_events}


class _Handler(BaseHTTPRequestHandler):
    """Any other request is refused, and so is the use of this server as a proxy."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in _APIS.items() if path.startswith("/") and path.endswith(ending)), None)
        if api is None:
            return self.send_error(404)
        request = json.loads(body)
        events = api(request, self.server.reply(request), uuid.uuid4().hex)
        names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
        data = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data.encode())
        return None

    def log_message(self, *arguments):
        pass
