import type { Machine } from "../harness.ts";

const NOTES = {
  "Boiler.md": "# Boiler\n\nIt is serviced in May. #work\n\n## Warranty\n\nTen years.",
  "Billing.md": "---\nowner: '[[Ana]]'\n---\n# Billing",
  "People/Ana.md": "# Ana",
  "Database.md": "# Database\nThe PostgreSQL server listens on the second box.",
  "adr/0007-cron.md": "# 7. Run jobs from cron\n\nDate: 2024-02-01\n\n## Status\n\nSuperseded by ADR-12",
  "adr/0012-queues.md": "# 12. Run jobs from queues\n\nDate: 2025-03-14\n\n## Status\n\nAccepted",
};

export function prepare(machine: Machine) {
  for (const [name, text] of Object.entries(NOTES)) machine.write(`../home/notes/${name}`, text);
  machine.config(`recall.notes = ["~/notes"]`);
}
