// Search is made of plain scripts, so that it also loads from disk. Each hands over what it holds
// as the property `gives` of its own <script>. publish/data/search.py writes the data.

/** A word in lower case without accents, and the form that all its spellings share. */
type SearchForm = { plain: string; common: string };
/** A word of the query. One typed with hyphens is found whole, or by all of its `parts`. */
type SearchTerm = SearchForm & { typed: string; mayGoOn: boolean; parts: SearchTerm[] };
type SearchWords = {
  form(word: string): SearchForm;
  split(text: string): string[];
  terms(query: string): SearchTerm[];
  likeness(term: SearchTerm, word: SearchForm): number;
  spans(text: string, term: SearchTerm): [number, number][];
};
type SearchPage = [address: string, title: string, place: string];
type SearchSection = [anchor: string, heading: string, text: string];
type SearchHit = { number: number; page: SearchPage; terms: SearchTerm[]; score: number };
type SearchRead = (name: string) => Promise<any>;
/** The files of words that may hold this one, or one that starts like it. */
type SearchShelves = (plain: string, mayGoOn: boolean) => Promise<Record<string, number[]>[]>;
type SearchRank = (terms: SearchTerm[]) => Promise<SearchHit[]>;
type SearchResult = (hit: SearchHit) => { item: HTMLElement; explained: Promise<unknown> };
