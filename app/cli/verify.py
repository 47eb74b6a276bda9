import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line


def verify(episode: options.Episode, as_json: options.Json = False) -> None:
    """Play an episode's log again and compare state hashes."""
    from dataclasses import asdict

    from app.episodes import verify_episode
    from app.store import Store

    output = Output(as_json)
    with Store.open() as store:
        info = store.episode(episode)
        found = verify_episode(store, info)
    verdict = (
        f"matches: {found.hashes_compared:,} state hashes compared, the last {found.state_hash}."
        if found.matches
        else f"does not match. {one_line(str(found.difference))}"
    )
    output.give({"episode": info.id, **asdict(found)}, f"Episode {info.id} {verdict}")
    raise typer.Exit(0 if found.matches else 1)
