site_name: Touchline Arena
site_dir: build/docs
# Pages then link to each other by file, as they do in the repository.
use_directory_urls: false
strict: true
exclude_docs: |
  *.py
  __pycache__/
hooks:
  - docs/mkdocs_hooks.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  # The theme's fonts would come from another host.
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-tournament.md
      - tutorials/first-model.md
      - tutorials/first-agent.md
  - How-to guides:
      - Enter players:
          - how-to/providers.md
          - how-to/agents.md
          - how-to/programs.md
          - how-to/memory.md
          - how-to/play.md
      - Run a tournament:
          - how-to/bench.md
          - how-to/budgets.md
          - how-to/sweeps.md
          - how-to/view.md
          - how-to/resume.md
          - how-to/cluster.md
      - Read the results:
          - how-to/rate.md
          - how-to/gate.md
          - how-to/analyze.md
          - how-to/review-and-fork.md
      - Share the results:
          - how-to/publish.md
          - how-to/boards.md
      - Improve a model:
          - how-to/spartan.md
          - how-to/training.md
      - Add a game:
          - how-to/add-a-game.md
          - how-to/add-a-world.md
  - Games:
      - games/index.md
      - games/football-league.md
      - games/football-pro.md
      - games/football.md
      - games/cfo.md
      - games/small-games.md
      - games/libraries.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/agents.md
      - Keys: reference/keys.md
      - reference/tables.md
      - reference/measures.md
      - reference/input-files.md
      - reference/model-requests.md
      - reference/games.md
      - reference/tools.md
      - reference/failures.md
      - reference/glossary.md
  - Explanation:
      - explanation/ratings.md
      - explanation/replay.md
      - explanation/measurements.md
      - explanation/architecture.md
