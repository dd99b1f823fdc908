"""Figures and boards as small SVG."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "workbench", "svg.image_inline": True, "pdf.fonttype": 42}
# With the metadata to leave out.
FORMATS = {"pdf": ("CreationDate",), "svg": ("Date", "Creator", "Format", "Type"), "png": ("Software",)}
LIGHT, DARK, LIT = "#ECEFF1", "#A9BBC8", "#E69F00"
SQUARE = 45  # the size that python-chess draws its pieces at


def figure_file(draw: Callable[["Axes"], object], kind: str, dpi: int = 300) -> bytes:
    """What `draw(ax)` draws, as one of `FORMATS`, whatever the user's matplotlib style. Its text stays text."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer has its own fonts
        figure = Figure(layout="constrained")
        buffer = io.BytesIO()
        figure.set_label("unsized")
        draw(figure.subplots())
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=dict.fromkeys(FORMATS[kind]))
    return buffer.getvalue()


def figure_svg(draw: Callable[["Axes"], object]) -> str:
    """For a web page."""
    svg = figure_file(draw, "svg", dpi=130).decode()
    return re.sub(r"<[^>]*>(\n *)?", _tidy_tag, svg[svg.index("<svg") :])


def _tidy_tag(match: re.Match[str]) -> str:
    """Halve the size: no layout, no group names, two decimals, and the page's own font."""
    tag = " ".join(match[0].split())
    if tag.startswith("<image"):
        return tag
    tag = re.sub(r"(?<=\d\.\d\d)\d+|(?<=<g) id=\"[^\"]*\"|font-family: [^;\"]*;? ?", "", tag)
    return re.sub(r' transform="rotate\(-0 [^"]*"', "", tag)


def board_svg(fen: str, move: str = "") -> str:
    """A diagram from the mover's side, with the squares of a move lit. It is a third the size of `chess.svg`'s."""
    import chess.svg

    board = chess.Board(fen)

    def corner(square: int) -> str:
        seen = square if board.turn else 63 - square
        return f'x="{SQUARE * (seen % 8)}" y="{SQUARE * (7 - seen // 8)}"'

    pieces = board.piece_map()
    shapes = "".join(chess.svg.PIECES[symbol] for symbol in sorted({piece.symbol() for piece in pieces.values()}))
    dark = "".join(f"M0 {SQUARE * row}h360v{SQUARE}H0zM{SQUARE * row} 0v360h{SQUARE}V0z" for row in (1, 3, 5, 7))
    lit = [chess.parse_square(name) for name in re.findall("[a-h][1-8]", move)]
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 360 360"><defs>{shapes}</defs>',
            f'<rect width="360" height="360" fill="{LIGHT}"/><path d="{dark}" fill="{DARK}" fill-rule="evenodd"/>',
            *(f'<rect {corner(at)} width="{SQUARE}" height="{SQUARE}" fill="{LIT}" opacity=".55"/>' for at in lit),
            *(
                f'<use href="#{chess.COLOR_NAMES[piece.color]}-{chess.piece_name(piece.piece_type)}" {corner(at)}/>'
                for at, piece in pieces.items()
            ),
            "</svg>",
        ]
    )


def arrows_svg(fen: str, moves: Sequence[str], others: Sequence[str] = ()) -> str:
    """A diagram with the moves as blue arrows, each fainter than the one before, and the `others` in vermilion."""
    import chess.pgn
    import chess.svg

    board = chess.Board(fen)
    arrows = [
        chess.pgn.Arrow(chess.parse_square(move[:2]), chess.parse_square(move[2:4]), color=colour + opacity)
        for colour, listed in (("#D55E00", others), ("#0072B2", moves))
        for move, opacity in zip(listed, ("E6", "99", "55"), strict=False)
    ]
    colours = {"square light": LIGHT, "square dark": DARK, "margin": "#FFFFFF", "coord": "#777777"}
    return chess.svg.board(board, orientation=board.turn, arrows=arrows, colors=colours)


def data_address(svg: str) -> str:
    """For an `<img>`, which notebook viewers show where they would strip inline SVG."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
