from paul_lint import Command, Executor, Failure, JsonReader, Outcome, hookimpl


class HaikuReader(JsonReader):
    result = Outcome(failure=Failure("unknown", "it ended without a result"))

    def take(self, event):
        if event.get("type") == "result":
            text = event.get("result", "no message")
            kind = {429: "quota", 401: "auth"}.get(event.get("api_error_status"), "unknown")
            self.result = Outcome(text, Failure(kind, text) if event["is_error"] else None)

    def outcome(self, completed):
        return self.result


class Haiku(Executor):
    name, program, can_review = "haiku", "claude", False

    def command(self, request):
        flags = ["--output-format=json", "--permission-mode=acceptEdits", "--allowedTools=Bash"]
        return Command(["claude", "-p", "--model=haiku", *flags], stdin=request.prompt)

    def reader(self, request):
        return HaikuReader()


@hookimpl
def paul_executors():
    return [Haiku()]
