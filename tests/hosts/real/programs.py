"""The real hosts, each with a scratch home, a dummy key, and the scripted model as the only server that it knows."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit

from tests import support
from tests.hosts.real.model import Call


class Program:
    """One person's installation of a host. Each `run` is a session, and sessions share the home and the cache."""

    name = ""
    # Where the program is, under node_modules. The native ones need no install script.
    pattern = ""

    def __init__(self, home, model):
        prefix = os.environ.get("WIKIBRAIN_HOSTS")
        found = sorted(Path(prefix, "node_modules").glob(self.pattern)) if prefix else []
        if not found:
            pytest.skip("the hosts are not installed in $WIKIBRAIN_HOSTS; .ci/hosts installs them and runs these tests")
        self.program, self.home, self.model = found[0].resolve(), home, model
        (home / "tmp").mkdir(parents=True)
        folders = [Path(sys.executable).parent, Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": os.pathsep.join(map(str, folders)),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "PYTHONPATH": str(support.ROOT),
            # The model refuses to be a proxy, so a request for any other address ends there.
            "HTTP_PROXY": model.url,
            "HTTPS_PROXY": model.url,
            "NO_PROXY": "127.0.0.1",
        }

    def run(self, folder, prompt, *replies):
        """A session that starts in `folder`. Returns its conversation, with what reached the model."""
        conversation = self.model.script(prompt, *replies)
        done = self.execute([self.program, *self.arguments(prompt)], folder)
        assert conversation.requests and not conversation.replies, done.stdout + done.stderr
        return conversation

    def wikibrain(self, folder, *arguments):
        return self.execute(["wikibrain", *arguments], folder)

    def execute(self, command, folder):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": 300}
        done = subprocess.run(command, cwd=folder, env=self.environment, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done


class ClaudeCode(Program):
    name, pattern = "claude-code", "@anthropic-ai/claude-code-*/claude"

    def trust(self, project):
        switches = ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING")
        self.environment |= dict.fromkeys((*switches, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1")
        self.environment |= {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": self.model.url}
        # The scripted model does not search for tools, nor wait for a server that is still starting.
        self.environment |= {"ENABLE_TOOL_SEARCH": "false", "MCP_CONNECTION_NONBLOCKING": "0"}
        self.environment["MCP_CONNECT_TIMEOUT_MS"] = "60000"
        support.write_files(self.home, {".claude/settings.json": '{"enabledMcpjsonServers": ["wikibrain"]}'})

    def arguments(self, prompt):
        return ["-p", prompt, "--allowedTools", "mcp__wikibrain,Bash,Read,Write,Agent"]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, file):
        return Call("Read", {"file_path": str(file)})

    def create(self, file):
        return Call("Write", {"file_path": str(file), "content": "new\n"})

    def delegate(self, prompt):
        task = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": False}
        return [Call("Agent", task)]


class Codex(Program):
    name, pattern = "codex", "@openai/codex-*/vendor/*/bin/codex"

    def trust(self, project):
        self.environment["DUMMY_KEY"] = "dummy"
        provider = {"name": "local", "base_url": f"{self.model.url}/v1", "env_key": "DUMMY_KEY"}
        config = {
            "model": "scripted",
            "model_provider": "local",
            "check_for_update_on_startup": False,
            "sandbox_mode": "danger-full-access",
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"plugins": False, "apps": False},
            "model_providers": {"local": provider | {"wire_api": "responses"}},
            "projects": {str(project): {"trust_level": "trusted"}},
        }
        support.write_files(self.home, {".codex/config.toml": tomlkit.dumps(config)})
        # What a person's approval in /hooks records.
        config["hooks"] = {
            "state": {each["key"]: {"trusted_hash": each["currentHash"]} for each in self.hooks(project)}
        }
        support.write_files(self.home, {".codex/config.toml": tomlkit.dumps(config)})

    def hooks(self, project):
        messages = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        with subprocess.Popen([self.program, "app-server"], cwd=project, env=self.environment, **pipes) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answer = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
            server.terminate()
        return answer["result"]["data"][0]["hooks"]

    def arguments(self, prompt):
        # Otherwise the first request does not wait for the server's tools.
        return ["exec", "-c", "mcp_servers.wikibrain.required=true", prompt]

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "login": False})

    def read(self, file):
        return self.shell(f"cat {shlex.quote(str(file))}")

    def create(self, file):
        return self.shell(f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {file}\n+new\n*** End Patch\nEND")

    def delegate(self, prompt):
        return [Call("spawn_agent", {"message": prompt}), self._wait_for_subagent]

    def _wait_for_subagent(self, request):
        *_, spawned = (item for item in request["input"] if item.get("type") == "function_call_output")
        return Call("wait_agent", {"targets": [json.loads(spawned["output"])["agent_id"]]})


class Gemini(Program):
    name, pattern = "gemini", ".bin/gemini"

    def trust(self, project):
        self.environment |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.model.url}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"useRipgrep": False},
        }
        files = {"settings.json": settings, "trustedFolders.json": {str(project): "TRUST_FOLDER"}}
        support.write_files(self.home / ".gemini", {name: json.dumps(value) for name, value in files.items()})

    def arguments(self, prompt):
        return ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt", prompt]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, file):
        return Call("read_file", {"file_path": str(file)})

    def create(self, file):
        return Call("write_file", {"file_path": str(file), "content": "new\n"})

    def delegate(self, prompt):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})]


PROGRAMS = {program.name: program for program in (ClaudeCode, Codex, Gemini)}
