// Drives every tool of the binary at $LORE_BIN, as a host built on the TypeScript SDK would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

type Arguments = Record<string, string | number | boolean | string[]>;

const maxResult = 8000;

assert.ok(process.env.LORE_BIN, "set LORE_BIN to the path of a built lore");
const lore: string = resolve(process.env.LORE_BIN);
const project: string = mkdtempSync(join(tmpdir(), "lore project "));
const elsewhere: string = mkdtempSync(join(tmpdir(), "lore-elsewhere-"));

const client = new Client({ name: "lore-test", version: "1" }, { capabilities: { roots: {} } });
const called = new Set<string>();
const protocolErrors: Error[] = [];

async function call(name: string, args: Arguments, wantError = false): Promise<string> {
  called.add(name);
  const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: args }));
  const [block, ...others] = result.content;
  assert.ok(block?.type === "text" && others.length === 0, `${name} gives one text block`);
  assert.equal(result.isError ?? false, wantError, block.text);
  assert.equal(result.structuredContent, undefined);
  assert.ok(block.text.length <= maxResult, `${name} gave ${block.text.length} characters`);
  return block.text;
}

function refused(name: string, args: Arguments): Promise<string> {
  return call(name, args, true);
}

function group(text: string, pattern: RegExp): string {
  const found = pattern.exec(text)?.[1];
  assert.ok(found, `no match for ${pattern} in:\n${text}`);
  return found;
}

async function write(name: "log" | "decide", args: Arguments): Promise<string> {
  return group(await call(name, args), /^Written: (\w+)/);
}

// The server starts outside the project, and learns of it from the client's roots.
before(async () => {
  execFileSync(lore, ["init", "--timezone", "UTC"], { cwd: project, stdio: "ignore" });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
  client.onerror = (error: Error): void => void protocolErrors.push(error);
  await client.connect(new StdioClientTransport({ command: lore, args: ["mcp"], cwd: elsewhere }));
});

after(async () => {
  await client.close();
  for (const folder of [project, elsewhere]) rmSync(folder, { recursive: true });
});

test("a note is logged, found, corrected and shown", async () => {
  const id = await write("log", { text: "Imports carry an idempotency key, because retries doubled rows" });
  assert.match(await call("search", { query: "idempotency" }), new RegExp(`^${id} `));
  await call("correct", { id, text: "Only CSV imports carry the key" });
  assert.match(await call("show", { id }), /Only CSV imports carry the key/);
});

test("a decision answers why, with the option that lost", async () => {
  const id = await write("decide", {
    title: "Queue jobs in Postgres",
    conclusion: "Jobs are queued in a Postgres table.",
    rejected: ["Redis: a second store to back up"],
  });
  const answer = await call("why", { query: "why are jobs queued in Postgres" });
  assert.match(answer, new RegExp(id));
  assert.match(answer, /a second store to back up/);
});

test("a contradiction is refused, and goes through as the refusal says", async () => {
  const first = await write("log", { text: "The export timeout is 30 seconds" });
  const text = "The export timeout is 90 seconds";
  assert.equal(group(await refused("log", { text }), /^conflict: (\w+)/m), first);
  await write("log", { text, supersedes: [first] });
});

test("a secret is refused and not echoed", async () => {
  const value = ["hunter", "2000"].join("");
  const refusal = await refused("log", { text: `The staging password is ${value}` });
  assert.match(refusal, /secret/);
  assert.ok(!refusal.includes(value));
});

test("the briefing holds the state, and a shim until it is closed", async () => {
  await call("state", { action: "set", field: "goal", values: ["Ship resumable uploads"] });
  await call("state", { action: "add", field: "next", values: ["Write the chunk reader"] });
  assert.match(await call("state", {}), /Ship resumable uploads/);

  const id = await write("log", { text: "Thumbnails skip the checksum for now", kind: "shim", until: "the encoder is fixed" });
  const briefing = await call("handoff", { task: "uploads" });
  for (const part of [/Ship resumable uploads/, /Write the chunk reader/, /checksum/]) assert.match(briefing, part);

  assert.match(await call("close", { id, text: "The encoder is fixed" }), /closed/);
  assert.doesNotMatch(await call("handoff", {}), /checksum/);
});

test("an edit on disk is seen, and a long item comes in pages", async () => {
  const day = join(project, "knowledge-base", "daily-log", "2020-01-02.md");
  writeFileSync(day, "# 2020-01-02\n\n## 09:00 | Ledger audit\n");
  appendFileSync(day, "A line about the ledger.\n".repeat(400) + "The last line.\n");
  const id = group(await call("search", { query: "ledger" }), /^(\w+) 2020-01-02/);
  const cursor = Number(group(await call("show", { id }), /call more with cursor (\d+)/));
  assert.match(await call("more", { cursor }), /The last line\.$/);
});

test("the writes are in the project's files", () => {
  assert.match(readFileSync(join(project, "knowledge-base", "state", "default.md"), "utf8"), /Write the chunk reader/);
});

test("every tool was driven, and stdout held only protocol", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual([...called].sort(), tools.map((tool) => tool.name).sort());
  assert.deepEqual(protocolErrors, []);
});
