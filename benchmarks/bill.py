"""The bytes that a daily run bills on BigQuery, as the test server counts them, on two histories.

The server is slow, so the shop is small. What each further stored event adds carries over to any size.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from idgraph_assets.demo import Shop
from idgraph_assets_tests.googlesql.bills import one_more_day
from idgraph_assets_tests.googlesql.shop import TwinShop
from idgraph_assets_tests.googlesql.twins import emulated

SHOP = Shop(people=150, visits_per_day=0.12, reset_share=0.9)

if __name__ == "__main__":
    os.environ["NO_GCE_CHECK"] = "true"
    with TemporaryDirectory() as folder, emulated() as emulator:
        twin = TwinShop(Path(folder), "shop", emulator.statements)
        short, long = (one_more_day(twin, SHOP, days) for days in (3, 12))
    print(f"{long.per_new_event():7.0f} bytes per new event")
    by_step, minimums = long.per_stored_event(short), sum(each.bytes_billed for each in long.statements)
    for step, size in by_step.most_common(12):
        print(f"{size:7.1f} bytes per stored event in {step}")
    print(f"{by_step.total():7.1f} bytes per stored event in all")
    print(f"{minimums / 1e9:7.1f} GB in minimums, over {len(long.statements)} statements")
