import { byId, make } from "./dom.js";
import { chips, number } from "./words.js";

export const FIRST_ROWS = 8;
const ROWS_A_STEP = 100;

export interface Total {
  name: string;
  count: number;
  value: number;
  /** Lines to go under the row. */
  details?: string[];
}

/** Totals by falling value: the first few, a button for more, and a field that finds one by name. */
export class TotalsList {
  private readonly field: HTMLInputElement;
  private readonly more: HTMLElement;
  private wanted = FIRST_ROWS;

  /** `changed` is called when the user asks for other rows, and should lead to a call of `show`. */
  constructor(
    private readonly id: "zones" | "owners",
    changed: () => void,
    signal: AbortSignal,
  ) {
    this.field = byId(`find-${id}`, HTMLInputElement);
    this.more = byId(`more-${id}`);
    this.field.value = "";
    this.field.hidden = this.more.hidden = true;
    byId(id).replaceChildren();
    const showMore = () => {
      this.wanted += ROWS_A_STEP;
      changed();
    };
    this.more.addEventListener("click", showMore, { signal });
    this.field.addEventListener("input", changed, { signal });
  }

  get isSearching(): boolean {
    return this.field.value !== "";
  }

  /** The user has asked for more than the first few rows. */
  get isExpanded(): boolean {
    return this.isSearching || this.wanted > FIRST_ROWS;
  }

  /** `isWhole` says that there are no totals besides these, to be reached by the button or the field. */
  show(totals: Total[], note: string, isWhole: boolean): void {
    const sought = this.field.value.toLowerCase();
    const found = totals
      .filter(({ name }) => name.toLowerCase().includes(sought))
      .sort((one, other) => other.value - one.value || other.count - one.count);
    const largest = Math.max(1, found[0]?.value ?? 0);
    const rows = found.slice(0, this.wanted).map((total) => rowOf(total, largest));
    const text = this.isSearching && found.length === 0 ? "No name matches." : note;
    byId(this.id).replaceChildren(...rows, ...(text ? [make("small", text)] : []));

    const rest = found.length - rows.length;
    this.more.hidden = rest === 0 && (isWhole || this.isExpanded);
    const count = rest > ROWS_A_STEP ? `${ROWS_A_STEP} of ${number(rest)}` : number(rest);
    this.more.textContent = isWhole ? `Show ${count} more` : "Show more";
    this.field.hidden = isWhole && totals.length <= FIRST_ROWS && !this.isSearching;
  }
}

function rowOf({ name, count, value, details = [] }: Total, largest: number): HTMLElement {
  const bar = make("i");
  bar.style.setProperty("--share", `${(100 * value) / largest}%`);
  const row = make("div", "", "row");
  row.title = name;
  row.append(make("bdi", name), make("small", chips(count)), make("b", number(value)), bar);
  if (details.length > 0) row.append(make("small", details.join(" · "), "rules"));
  return row;
}
