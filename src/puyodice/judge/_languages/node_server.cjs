// Runs a JavaScript program once for each request, each time in a new context, and so with new
// globals and prototypes. The arguments are the program and the two pipes of _process/warm.py.
//
// Of Node itself the program gets only what is listed here, in objects that are made for its case.
// Reaching for anything else ends the server, which leaves the case to a fresh process.
"use strict";

const fs = require("fs");
const path = require("path");
const readline = require("readline");
const util = require("util");
const vm = require("vm");

const MOST_OUTPUT = 1 << 20;
const EXIT = Symbol("exit");

const file = path.resolve(process.argv[2]);
const [requests, replies] = process.argv.slice(3).map(Number);
const source = fs.readFileSync(file, "utf8").replace(/^#!/, "//");
const program = new vm.Script(
    `(function (exports, require, module, __filename, __dirname) {${source}\n})`,
    { filename: file },
);
const environment = { ...process.env };
const inAnyContext = new Set(vm.runInNewContext("Object.getOwnPropertyNames(globalThis)"));
const withheld = Object.fromEntries(
    Object.getOwnPropertyNames(globalThis)
        .filter((name) => !inAnyContext.has(name))
        .map((name) => [name, { get: giveUp, set: giveUp, configurable: true }]),
);

function giveUp() {
    process.reallyExit(1);
}

// An object that has only `members`, and takes new values only for those named in `settable`.
function only(members, settable = []) {
    return new Proxy(members, {
        get: (target, name) => (Object.hasOwn(target, name) ? target[name] : giveUp()),
        set: (target, name, value) =>
            settable.includes(name) ? Reflect.set(target, name, value) : giveUp(),
        has: giveUp,
        ownKeys: giveUp,
        defineProperty: giveUp,
        deleteProperty: giveUp,
        getOwnPropertyDescriptor: giveUp,
        getPrototypeOf: giveUp,
    });
}

// The functions of a module, behind new ones that the program may do with as it likes.
function lent(module, names) {
    return Object.fromEntries(names.map((name) => [name, (...values) => module[name](...values)]));
}

class Case {
    outputs = ["", ""];
    status = null; // Until the program exits or throws. What it does after that has no effect.
    stdin = null;

    constructor() {
        const self = this;
        this.process = only(
            {
                get stdin() {
                    // Node's own is the same, when standard input is a file.
                    return (self.stdin ??= fs.createReadStream(null, { fd: 0, autoClose: false }));
                },
                stdout: this.stream(0),
                stderr: this.stream(1),
                argv: [process.argv[0], file],
                env: { ...environment },
                platform: process.platform,
                exitCode: undefined,
                cwd: () => process.cwd(),
                exit(code = self.process.exitCode) {
                    self.end(code);
                    throw EXIT;
                },
            },
            ["exitCode"],
        );
    }

    end(code) {
        this.status ??= code === undefined || code === 0 ? 0 : 1;
    }

    print(stream, text) {
        if (typeof text !== "string") giveUp();
        if (this.status === null) this.outputs[stream] += text;
        if (this.outputs[stream].length > MOST_OUTPUT) giveUp();
    }

    stream(number) {
        const write = (text, ...more) => (more.length ? giveUp() : this.print(number, text), true);
        return only({ write, isTTY: undefined, columns: undefined });
    }

    console() {
        const line = (stream) => (...values) => this.print(stream, `${util.format(...values)}\n`);
        return only({ log: line(0), info: line(0), error: line(1), warn: line(1) });
    }

    require() {
        const modules = new Map([
            ["fs", only(lent(fs, ["readFileSync", "existsSync"]))],
            ["path", only(lent(path, ["join", "resolve", "dirname", "basename"]))],
            ["readline", only(lent(readline, ["createInterface"]))],
            ["process", this.process],
        ]);
        return (name) => modules.get(name.replace(/^node:/, "")) ?? giveUp();
    }

    start() {
        const globals = Object.create(null, withheld);
        const context = vm.createContext(globals);
        const module = only({ exports: {} }, ["exports"]);
        const own = { console: this.console(), process: this.process };
        own.global = vm.runInContext("globalThis", context);
        for (const [name, value] of Object.entries(own))
            Object.defineProperty(globals, name, { value, writable: true, configurable: true });
        const require = new Proxy(this.require(), {
            get: (_, name) => (name === "main" ? module : giveUp()),
        });
        const main = program.runInContext(context);
        main.call(module.exports, module.exports, require, module, file, path.dirname(file));
    }

    fail(error) {
        if (error !== EXIT) this.print(1, `${util.inspect(error)}\n`);
        this.end(1);
    }

    finish() {
        this.end(this.process.exitCode);
        this.outputs.forEach((text, stream) => text && fs.writeFileSync(stream + 1, text));
        return this.status;
    }
}

// A case is over when nothing is left to wait for, just as a process is.
let current = null;
process.on("uncaughtException", (error) => (current ? current.fail(error) : giveUp()));
process.on("beforeExit", () => {
    const byte = Buffer.from([current ? current.finish() : 0]);
    current = null;
    if (!fs.writeSync(replies, byte) || !fs.readSync(requests, byte)) return;
    current = new Case();
    setImmediate(() => current.start());
});
