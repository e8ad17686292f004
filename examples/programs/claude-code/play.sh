# Plays one stop with Claude Code, which reads the rules and the briefing from standard input.
set -eu

if [ "$PWD" != /seat ]; then
    echo "This gives the model a shell that asks no permission, so it runs only in the sandbox." >&2
    exit 1
fi

# This turns off its telemetry, its error reports and its check for updates.
export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
# Its memory lives in its home, which is emptied at each stop.
export CLAUDE_CODE_DISABLE_AUTO_MEMORY=1
# Or the model is shown only the names of the seat's tools, and must search for each one.
export ENABLE_TOOL_SEARCH=false
# Or it gives up on a reply after ten minutes and pays for another, while the meter waits out an outage.
export CLAUDE_ENABLE_STREAM_WATCHDOG=0

# With alwaysLoad it waits for the seat's tools before it asks the model.
seat='{"mcpServers": {"arena": {"type": "http", "url": "${ARENA_MCP_URL}", "alwaysLoad": true}}}'
# WebSearch is not among its tools, since Anthropic would run the search and the meter leaves it out.
own=Bash,Read,Write,Edit

exec claude --print --no-session-persistence --model "${ARENA_MODEL##*/}" \
    --mcp-config "$seat" --strict-mcp-config \
    --tools "$own" --allowed-tools "$own,mcp__arena" --permission-mode dontAsk
