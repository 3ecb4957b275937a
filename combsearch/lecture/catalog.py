"""Three small tables, and a query that joins them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Novel:
    title: str
    author: str


@dataclass(frozen=True)
class Album:
    title: str
    artist: str


@dataclass(frozen=True)
class Movie:
    title: str
    actors: tuple[str, ...]


NOVELS = [
    Novel("Skinny Legs and All", "Tom Robbins"),
    Novel("Breakfast of Champions", "Kurt Vonnegut"),
    Novel("An Object of Beauty", "Steve Martin"),
    Novel("Sophie's Choice", "William Styron"),
    Novel("The Other", "Tom Tryon"),
]
ALBUMS = [
    Album("Rare Bird Alert", "Steve Martin"),
    Album("Paper Airplane", "Alison Krauss and Union Station"),
    Album("Earl Scruggs and Friends", "Earl Scruggs"),
]
MOVIES = [
    Movie("Airplane", ("Leslie Nielsen", "Robert Stack")),
    Movie("Young Frankenstein", ("Gene Wilder", "Madeline Kahn")),
    Movie("The Pink Panther", ("Steve Martin", "Jean Reno")),
]


def triple_threats(novels: list[Novel], albums: list[Album], movies: list[Movie]) -> list[str]:
    """Who has written a novel, made an album and acted in a movie?

    >>> triple_threats(NOVELS, ALBUMS, MOVIES)
    ['Steve Martin']
    """
    return [
        novel.author
        for novel in novels
        for album in albums
        for movie in movies
        if novel.author == album.artist and novel.author in movie.actors
    ]
