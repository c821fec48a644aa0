"""JavaScript starts warm in the styles that contestants use, and no verdict changes."""

import pytest
from judge.living import posix_only
from judge.running import first_cases, needs, program_of, runner_of
from judge.wrong_programs import compiled_source

pytestmark = [posix_only, needs("node")]

# `solve(text)` gives the output, and `odd` tells the first case from some later ones.
SOLVE = (
    compiled_source("dice.js")
    .replace('require("fs").readFileSync("dev/stdin", "utf8")', "text")
    .replace('console.log(tops.join("\\n"));', 'odd = n == 1 && m == 1; return tops.join("\\n");')
    .join(["var odd; function solve(text) {", "}\n"])
)
WHOLE = 'console.log(solve(require("fs").readFileSync(0).toString()));\n'

STYLES = {
    "a path by platform": """const file = process.platform === "none" ? __dirname : "/dev/stdin";
        if (require.main === module)
            process.stdout.write(solve(require("node:fs").readFileSync(file, "utf8")));""",
    "readline and exit": """const lines = [];
        const reader = require("readline").createInterface({
            input: process.stdin, output: process.stdout });
        reader.on("line", (line) => lines.push(line)).on("close", () => {
            console.log("%s", solve(lines.join(" ")));
            try { process.exit(); } finally { console.log("never"); } });""",
    "for await": """(async () => {
        let text = "";
        const input = process.stdin;
        for await (const line of require("readline").createInterface({ input })) text += line + " ";
        console.log(solve(text)); })();""",
    "events": """let text = "";
        process.stdin.setEncoding("utf8");
        process.stdin.on("data", (part) => (text += part));
        process.stdin.on("end", () => console.log(solve(text)));""",
    "globals and prototypes": """
        if (typeof leaked != "undefined" || [].last || global.kept || console.log.kept) throw 1;
        leaked = Array.prototype.last = global.kept = console.log.kept = 1;"""
    + WHOLE,
}


def trials(folder, source, count, name="a.js"):
    with runner_of("dice", program_of(folder, name, source)) as runner:
        return list(runner.trials(first_cases("dice", count)))


@pytest.mark.parametrize("style", STYLES)
def test_each_case_has_fresh_state(tmp_path, fresh, style):
    assert {trial.verdict for trial in trials(tmp_path, SOLVE + STYLES[style], 30)} == {"AC"}
    assert len(fresh) == 1


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("console.log(1)", "WA"),
        ("Promise.resolve().then(() => console.log(1))", "WA"),
        ("setTimeout(() => console.log(1), 1)", "WA"),
        ("try { process.on('exit', () => console.log(1)) } catch {}", "WA"),
        ("try { require('fs').writeSync(1, '1') } catch {}", "WA"),
        ("if (typeof Buffer == 'function') console.log(1)", "WA"),
        ("process.exitCode = 3", "RE"),
        ("try { process.exit(3) } catch {}", "RE"),
        ("null.x", "RE"),
        ("Promise.reject(1)", "RE"),
    ],
)
def test_a_fault_after_the_right_answer_is_seen_and_confirmed(tmp_path, fresh, fault, verdict):
    found = trials(tmp_path, f"{SOLVE}{WHOLE}if (odd) {{ {fault} }}", 5)
    assert [trial.verdict for trial in found] == ["AC"] * 4 + [verdict]
    assert set(fresh[1:]) == {f"{found[-1].case}\n"}


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.js", "require('os');"),
        ("a.js", "import('fs');"),
        ("a.mjs", "import fs from 'fs'; const require = () => fs;"),
    ],
)
def test_a_program_that_uses_more_of_node_runs_plainly(tmp_path, fresh, name, start):
    assert {trial.verdict for trial in trials(tmp_path, start + SOLVE + WHOLE, 3, name)} == {"AC"}
    assert len(fresh) == 3
