"""The APIs that a client may speak, each translated to and from one chat completion.

litellm has such translations, but they don't serve here. They would load 200 MB into a process that may have
no other use for litellm. They pass over an item or a block that they don't know, so the model would answer
half a prompt. They turn a built-in search tool into a real search, which no budget has reserved for. And they
keep calls in a cache that every seat would share, and make up random ids, which would defeat a resume.
"""
