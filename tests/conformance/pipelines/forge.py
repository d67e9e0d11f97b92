"""Stands in for GitHub and GitLab while one command runs: `forge.py FOLDER COMMAND...`.

It belongs in a network namespace of its own, where it takes port 80 of loopback. It serves the
repositories and files in FOLDER, and keeps what the API holds in FOLDER/state.json.
"""

import base64
import fcntl
import json
import os
import re
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

FOLDER = Path(sys.argv[1])
STATE = json.loads((FOLDER / "state.json").read_text())
USERS = {
    "job-token": {"id": 1, "login": "github-actions[bot]"},
    "comment-token": {"id": 2, "login": "project-bot"},
    "upgrade-token": {"id": 3, "login": "upgrader"},
}
GITHUB = "/repos/acme/platform"
GITLAB = "/api/v4/projects/7/merge_requests/1"
PULL_REQUEST = {"id": "PR", "number": 1, "url": "http://github.localhost/acme/platform/pull/1"}
LONGEST_COMMENT = 65536


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self):
        self.url = urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        STATE["requests"].append(f"{self.command} {self.url.path}")
        file = FOLDER / self.url.path.lstrip("/")
        if self.url.path.startswith("/files/") and file.is_file():
            self.reply(200, file.read_bytes())
        elif re.search("/(info/refs|git-(upload|receive)-pack)$", self.url.path):
            self.git()
        elif self.user():
            self.api()
        else:
            self.reply(401, {"message": "Bad credentials"})

    do_GET = do_POST = do_PUT = do_PATCH = serve

    def user(self):
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":
            token = base64.b64decode(token).decode().partition(":")[2]
        return USERS.get(self.headers.get("PRIVATE-TOKEN", token))

    def git(self):
        if "git-receive-pack" in self.path and not self.user():
            return self.reply(401, b"", {"WWW-Authenticate": 'Basic realm="forge"'})
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(FOLDER),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "anyone",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": self.url.path,
            "QUERY_STRING": self.url.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "HTTP_GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        backend = subprocess.run(["git", "http-backend"], input=self.body, env=variables, stdout=subprocess.PIPE, check=False)
        head, _, body = backend.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), body, headers)

    def api(self):
        listing = (f"{GITHUB}/issues/1/comments", f"{GITLAB}/notes")
        parent, _, last = self.url.path.rpartition("/")
        edits = (("PATCH", f"{GITHUB}/issues/comments"), ("PUT", f"{GITLAB}/notes"))
        if self.url.path == "/graphql":
            self.reply(200, {"data": self.graphql(**json.loads(self.body))})
        elif self.url.path == "/api/v4/user":
            self.reply(200, self.user())
        elif self.url.path in (f"{GITHUB}/pulls/1", GITLAB):
            self.reply(200, {"sha": STATE["head"], "head": {"sha": STATE["head"]}})
        elif self.url.path in listing and self.command == "GET":
            self.list_comments()
        elif self.url.path in listing and self.command == "POST":
            self.add_comment(self.text())
            self.reply(201, {})
        elif (self.command, parent) in edits:
            STATE["comments"][int(last) - 1]["body"] = self.text()
            self.reply(200, {})
        else:
            self.reply(404, {"message": "Not Found"})

    def text(self):
        is_json = "json" in self.headers["Content-Type"]
        fields = json.loads(self.body) if is_json else dict(parse_qsl(self.body.decode()))
        assert len(fields["body"]) <= LONGEST_COMMENT
        return fields["body"]

    def add_comment(self, text):
        STATE["comments"].append({"user": self.user(), "body": text})

    def list_comments(self):
        query = dict(parse_qsl(self.url.query))
        size, page = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
        comments = [{**it, "id": id, "author": it["user"]} for id, it in enumerate(STATE["comments"], 1)]
        following = f"http://{self.headers['Host']}{self.url.path}?{urlencode({**query, 'page': page + 1})}"
        link = {"Link": f'<{following}>; rel="next"'} if page * size < len(comments) else {}
        self.reply(200, comments[(page - 1) * size : page * size], link)

    def graphql(self, query, variables=None):
        """What `gh pr list`, `create` and `comment` ask."""
        if "createPullRequest(" in query:
            STATE["opened"].append(variables["input"]["headRefName"])
            return {"createPullRequest": {"pullRequest": PULL_REQUEST}}
        if "addComment(" in query:
            self.add_comment(variables["input"]["body"])
            return {"addComment": {"commentEdge": {"node": {"url": PULL_REQUEST["url"]}}}}
        if "pullRequests(" in query:
            return {"repository": {"pullRequests": {"nodes": [{"headRefName": it} for it in STATE["opened"]]}}}
        if "pullRequest(" in query:
            return {"repository": {"pullRequest": PULL_REQUEST}}
        return {"repository": {"id": "R", "name": "platform", "owner": {"login": "acme"}}}

    def reply(self, status, body, headers=None):
        headers = headers or {}
        if not isinstance(body, bytes):
            body, headers = json.dumps(body).encode(), {**headers, "Content-Type": "application/json"}
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def bring_loopback_up():
    set_flags, up = 0x8914, 1
    fcntl.ioctl(socket.socket(), set_flags, struct.pack("16sH22x", b"lo", up))


bring_loopback_up()
server = ThreadingHTTPServer(("127.0.0.1", 80), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
code = subprocess.run(sys.argv[2:], check=False).returncode
(FOLDER / "state.json").write_text(json.dumps(STATE))
sys.exit(code)
