# Plays one stop with Codex, which reads the rules and the briefing from standard input.
set -eu

if [ "$PWD" != /seat ]; then
    echo "This gives the model a shell that asks no permission, so it runs only in the sandbox." >&2
    exit 1
fi

# Codex takes its addresses only from a config file, and they change at each stop.
mkdir ~/.codex
cat > ~/.codex/config.toml <<END
# Codex chooses its prompt and its tools by the model's name, which it knows without the provider.
model = "${ARENA_MODEL##*/}"
model_provider = "arena"
sandbox_mode = "danger-full-access"
approval_policy = "never"
# OpenAI would run the search, so the meter leaves it out.
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
# These need the network, or have nothing to do with a game.
features = { apps = false, plugins = false }
skills.bundled.enabled = false

[model_providers.arena]
name = "Touchline Arena"
base_url = "$OPENAI_BASE_URL"
env_key = "OPENAI_API_KEY"

[mcp_servers.arena]
url = "$ARENA_MCP_URL"
# Or Codex may ask the model before the seat's tools have loaded.
required = true
default_tools_approval_mode = "approve"
# Or the model must search for them at each stop.
omit_tools_from = ["deferred"]
END

exec codex exec --strict-config --skip-git-repo-check --ephemeral -
