"""Random values, and what the scanner finds in a text."""

from bot.analysis.secrets.detect import detect
from tests import synthetic

HEX = synthetic.random_text(64, synthetic.HEX)
UUID = "-".join([HEX[:8], HEX[8:12], HEX[12:16], HEX[16:20], HEX[20:32]])
RANDOM = synthetic.api_key()


def values_in(text, path):
    return [hit.value.decode() for hit in detect(text.encode(), path)]
