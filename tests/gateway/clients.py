"""Each protocol's official client, behind one way to ask. With `tool`, an earlier call and its result go along."""

import json

import anthropic
import httpx2
import ollama
import openai
from google import genai

from tests.gateway.replies import Said
from tests.gateway.running import TLS, user

IMAGE = "iVBORw0KGgoAAAAB"


class Chat:
    path = "/v1/chat/completions"
    key_header, error = "authorization", openai.APIError
    has_tools = has_reasoning = True

    def __init__(self, url, key="client-key", headers=None):
        self.client = self._client(url, api_key=key, default_headers=headers, max_retries=0)

    def _client(self, url, **options):
        return openai.OpenAI(base_url=f"{url}/v1", http_client=httpx2.Client(verify=TLS), **options)

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        messages = [{"role": "system", "content": system}]
        if tool:
            call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": json.dumps(tool)}}
            messages += [
                *user([{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{IMAGE}"}}]),
                {"role": "assistant", "content": None, "reasoning_content": str(tool), "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "1", "content": json.dumps(tool)},
            ]
        request = {"model": "m", "messages": messages + user(text)}
        if stream:
            with self.client.chat.completions.stream(**request) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = self.client.chat.completions.create(**request).choices[0].message
        arguments = json.loads(message.tool_calls[0].function.arguments) if message.tool_calls else None
        return Said(message.content, getattr(message, "reasoning_content", ""), arguments)


class Azure(Chat):
    path, key_header = "/openai/deployments/m/chat/completions?api-version=2024-10-21", "api-key"

    def _client(self, url, **options):
        http = httpx2.Client(verify=TLS)
        return openai.AzureOpenAI(azure_endpoint=url, api_version="2024-10-21", http_client=http, **options)


class Completions(Chat):
    path = "/v1/completions"
    has_tools = has_reasoning = False

    def ask(self, text, stream=False, system=None, tool=None):
        reply = self.client.completions.create(model="m", prompt=text, stream=stream)
        return Said("".join(each.choices[0].text for each in (reply if stream else [reply])))


class Responses(Chat):
    path = "/v1/responses"

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        items = [
            *user([{"type": "input_image", "image_url": f"data:image/png;base64,{IMAGE}"}]),
            {"type": "reasoning", "id": "rs_0", "summary": [{"type": "summary_text", "text": str(tool)}]},
            {"type": "function_call", "call_id": "1", "name": "find", "arguments": json.dumps(tool)},
            {"type": "function_call_output", "call_id": "1", "output": json.dumps(tool)},
        ]
        request = {"model": "m", "instructions": system, "input": items + user(text) if tool else text}
        reply = self.client.responses.create(**request, stream=stream)
        events = list(reply) if stream else []
        reply = events[-1].response if stream else reply
        reasoning = "".join(item.summary[0].text for item in reply.output if item.type == "reasoning")
        arguments = "".join(item.arguments for item in reply.output if item.type == "function_call")
        deltas = "".join(getattr(event, "delta", "") for event in events)
        assert not stream or deltas == reply.output_text + reasoning + arguments
        return Said(reply.output_text, reasoning, json.loads(arguments or "null"))


class Anthropic(Chat):
    path, key_header, error = "/v1/messages", "x-api-key", anthropic.APIError

    def _client(self, url, **options):
        return anthropic.Anthropic(base_url=url, http_client=httpx2.Client(verify=TLS), **options)

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        earlier = [
            *user([{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": IMAGE}}]),
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "find", "input": tool}]},
        ]
        result = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": json.dumps(tool)}]}
        messages = earlier + user([result, {"type": "text", "text": text}]) if tool else user(text)
        blocks = {block.type: block for block in self.send(messages, stream, system).content}
        thinking, call = blocks.get("thinking"), blocks.get("tool_use")
        return Said(blocks["text"].text, thinking.thinking if thinking else "", call.input if call else None)

    def send(self, messages, stream, system="Be brief."):
        request = {"model": "m", "max_tokens": 99, "system": system, "messages": messages}
        if not stream:
            return self.client.messages.create(**request)
        with self.client.messages.stream(**request) as events:
            return events.get_final_message()


class Gemini(Chat):
    path, key_header, error = "/v1beta/models/m:generateContent", "x-goog-api-key", genai.errors.APIError

    def __init__(self, url, key="client-key", headers=None):
        tls = {"verify": TLS, "ssl": TLS}
        options = {"base_url": url, "headers": headers, "client_args": tls, "async_client_args": tls}
        self.client = genai.Client(api_key=key, http_options=options)

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        earlier = [
            {"role": "user", "parts": [{"inline_data": {"mime_type": "image/png", "data": IMAGE}}]},
            {"role": "model", "parts": [{"function_call": {"name": "find", "args": tool}}]},
            {"role": "user", "parts": [{"function_response": {"name": "find", "response": tool}}]},
        ]
        contents = [*(earlier if tool else ()), {"role": "user", "parts": [{"text": text}]}]
        config = {"system_instruction": system, "automatic_function_calling": {"disable": True}}
        models, request = self.client.models, {"model": "m", "contents": contents, "config": config}
        replies = models.generate_content_stream(**request) if stream else [models.generate_content(**request)]
        parts = [part for reply in replies for part in reply.parts or ()]
        texts = ("".join(part.text or "" for part in parts if bool(part.thought) == kind) for kind in (False, True))
        return Said(*texts, next((part.function_call.args for part in parts if part.function_call), None))


class OllamaChat(Chat):
    path, error = "/api/chat", ollama.ResponseError

    def __init__(self, url, key="client-key", headers=None):
        self.client = ollama.Client(url, headers={"authorization": f"Bearer {key}", **(headers or {})}, verify=TLS)

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        earlier = [
            {"role": "user", "images": [IMAGE]},
            {
                "role": "assistant",
                "thinking": str(tool),
                "tool_calls": [{"function": {"name": "find", "arguments": tool}}],
            },
            {"role": "tool", "content": json.dumps(tool)},
        ]
        messages = [{"role": "system", "content": system}, *(earlier if tool else ()), *user(text)]
        reply = self.client.chat("m", messages, stream=stream)
        said = [each.message for each in (reply if stream else [reply])]
        texts = ("".join(each[field] or "" for each in map(dict, said)) for field in ("content", "thinking"))
        return Said(*texts, next((each.tool_calls[0].function.arguments for each in said if each.tool_calls), None))


class OllamaGenerate(OllamaChat):
    path, has_tools = "/api/generate", False

    def ask(self, text, stream=False, system="Be brief.", tool=None):
        reply = self.client.generate("m", text, system=system, stream=stream)
        said = list(map(dict, reply if stream else [reply]))
        return Said(*("".join(each[field] or "" for each in said) for field in ("response", "thinking")))


CLIENTS = [Chat, Azure, Completions, Responses, Anthropic, Gemini, OllamaChat, OllamaGenerate]
