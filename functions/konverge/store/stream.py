"""Items as a table's stream delivers them."""

from base64 import b64decode

from konverge.model.data import Json


def stream_image(image: Json) -> Json:
    """As the API would give it. Lambda delivers binary values as base64."""

    def with_bytes(value: Json) -> Json:
        ((tag, inner),) = value.items()
        match tag:
            case "B":
                return {tag: b64decode(inner)}
            case "BS":
                return {tag: list(map(b64decode, inner))}
            case "L":
                return {tag: list(map(with_bytes, inner))}
        return {tag: stream_image(inner)} if tag == "M" else value

    return {name: with_bytes(value) for name, value in image.items()}
