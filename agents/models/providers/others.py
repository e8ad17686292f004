"""The providers that differ from the usual in one habit, or only in the variable that holds their key."""

from arena.agents.models.providers.base import BY_CHOICE, BY_SCHEMA, Provider
from arena.engine import BadInput

KEY_VARIABLES = {
    "cerebras": ("CEREBRAS_API_KEY",),
    "cohere": ("COHERE_API_KEY", "CO_API_KEY"),
    "cohere_chat": ("COHERE_API_KEY", "CO_API_KEY"),
    "dashscope": ("DASHSCOPE_API_KEY",),
    "deepinfra": ("DEEPINFRA_API_KEY",),
    "deepseek": ("DEEPSEEK_API_KEY",),
    "fireworks_ai": ("FIREWORKS_API_KEY", "FIREWORKS_AI_API_KEY"),
    "groq": ("GROQ_API_KEY",),
    "huggingface": ("HF_TOKEN", "HUGGINGFACE_API_KEY"),
    "minimax": ("MINIMAX_API_KEY",),
    "mistral": ("MISTRAL_API_KEY",),
    "moonshot": ("MOONSHOT_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY",),
    "perplexity": ("PERPLEXITYAI_API_KEY", "PERPLEXITY_API_KEY"),
    "sambanova": ("SAMBANOVA_API_KEY",),
    "together_ai": ("TOGETHER_API_KEY", "TOGETHERAI_API_KEY", "TOGETHER_AI_API_KEY"),
    "xai": ("XAI_API_KEY",),
    "zai": ("ZAI_API_KEY",),
}


class TakesNoReasoningBack(Provider):
    """A provider that refuses a history which holds the reasoning that it sent."""

    takes_reasoning_back = False


class OpenRouter(Provider):
    """A gateway that passes a tier on to whichever provider has it, and reports what it charged."""

    lists_tiers = False


class SelfHosted(Provider):
    """A server that the user runs, and that speaks OpenAI's chat completions."""

    is_self_hosted = True

    def ways_to_enforce_a_call(self) -> list[str]:
        return [BY_SCHEMA, BY_CHOICE]


class BrowserSignIn(Provider):
    """A provider for which litellm starts a sign-in in the browser, as soon as it meets the name."""

    def check_address(self) -> None:
        raise BadInput(f"The provider {self.name!r} signs in through a browser, which a run can't do.")
