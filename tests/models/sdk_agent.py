"""Runs an agent of the OpenAI Agents SDK, plain and then streamed, at the address in its environment.

It needs a process of its own, where `agents` is the SDK and not this checkout's folder.
"""

import asyncio

from agents import Agent, Runner, function_tool, set_tracing_disabled


@function_tool
def look(lot: int) -> str:
    """Describe a lot."""
    return f"clock {lot}"


async def main():
    # Traces would go to OpenAI, whatever the address.
    set_tracing_disabled(True)
    agent = Agent(name="bidder", instructions="Buy cheaply.", tools=[look])
    print((await Runner.run(agent, "Hello")).final_output)
    streamed = Runner.run_streamed(agent, "Hello again")
    async for _ in streamed.stream_events():
        pass
    print(streamed.final_output)


if __name__ == "__main__":
    asyncio.run(main())
