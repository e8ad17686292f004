// Plays one stop: it lets the model call the seat's tools until one of them ends the stop.

import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import OpenAI from "openai";

const MOST_STEPS = 30;

const seat = new Client({ name: "typescript-example", version: "1.0.0" });
await seat.connect(new StreamableHTTPClientTransport(new URL(process.env.ARENA_MCP_URL!)));
// It reads the meter's address and key from OPENAI_BASE_URL and OPENAI_API_KEY.
const openai = new OpenAI();

async function playStop(prompt: string): Promise<void> {
  const tools: OpenAI.ChatCompletionTool[] = (await seat.listTools()).tools.map((tool) => ({
    type: "function",
    function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
  }));
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: prompt }];
  for (let step = 0; step < MOST_STEPS; step++) {
    const reply = await openai.chat.completions.create({ model: process.env.ARENA_MODEL!, messages, tools });
    const said = reply.choices[0].message;
    messages.push(said);
    if (said.content) console.log(said.content);
    if (!said.tool_calls?.length) return;
    for (const call of said.tool_calls.filter((each) => each.type === "function")) {
      const { content, ended } = await make(call.function.name, call.function.arguments);
      if (ended) return;
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
}

// Makes a call. A mistake in it is the model's to correct, so it becomes the call's result.
async function make(name: string, written: string): Promise<{ content: string; ended: boolean }> {
  try {
    const result = await seat.callTool({ name, arguments: JSON.parse(written) });
    const content = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    return { content, ended: result._meta?.ended === true };
  } catch (error) {
    return { content: String(error), ended: false };
  }
}

await playStop(await text(process.stdin));
await seat.close();
