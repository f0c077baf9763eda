"""Record the ids and keys of the sample: python -m tests.released.record"""

import sys

from eventcrawl.matching import KEYS_VERSION
from tests.released import identity
from tests.released.pins import IDS, KEYS, Refused

if __name__ == "__main__":
    try:
        IDS.record(identity.ids(), identity.schema_revision())
        KEYS.record(identity.derived(), KEYS_VERSION)
    except Refused as refusal:
        sys.exit(str(refusal))
