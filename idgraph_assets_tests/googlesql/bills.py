"""What one more day of a shop bills, and how much of that grows with the stored events."""

from collections import Counter
from dataclasses import dataclass, replace

from idgraph_assets.demo import generate

NEW_DAY = ("events_2", "ga4_stored_events")
BY_THE_DAY = ("idgraph_state", "ga4_event_profile")
"""These grow by the day, and not with the events."""


@dataclass(frozen=True)
class Bill:
    events_by_day: list[int]
    statements: list

    @classmethod
    def of(cls, shop, run):
        counts = shop.bigquery.tuples("select row_count from ga4_shards order by event_date")
        return cls([count for (count,) in counts], shop.runs[run])

    def reads(self):
        """Each read's step, table and bytes. No minimum is applied."""
        for statement in self.statements:
            yield from (
                (statement.step, read.table.rpartition(".")[2], read.bytes) for read in statement.reads
            )

    def per_new_event(self):
        return (
            sum(size for _, table, size in self.reads() if table.startswith(NEW_DAY)) / self.events_by_day[-1]
        )

    def per_stored_event(self, shorter):
        """By step: what each event of this longer history adds."""
        added, events = Counter(), sum(self.events_by_day) - sum(shorter.events_by_day)
        for bill, sign in ((self, 1), (shorter, -1)):
            for step, table, size in bill.reads():
                if not table.startswith(NEW_DAY + BY_THE_DAY):
                    added[step] += sign * size / events
        return added


def one_more_day(shop, shape, days):
    """On BigQuery alone: that many days, and then the bill of the next. The CRM files grow too."""
    for count in (days, days + 1):
        generate(shop.duckdb.folder, replace(shape, days=count))
        shop.publish_shards()
        shop.record(f"day {count}", shop.bigquery.run)
    return Bill.of(shop, f"day {days + 1}")
