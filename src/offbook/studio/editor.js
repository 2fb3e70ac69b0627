// A CodeMirror editor in which a message from the studio can never undo a keystroke.
import * as CM from "nicegui-codemirror";

// Each group of a pattern names a CSS class.
const TOML = /(?<comment>#.*)|(?<heading>^\s*\[.*\])|(?<string>"(?:[^"\\]|\\.)*"|'[^']*')|(?<name>[\w.-]+(?=\s*=))|(?<keyword>\b(?:true|false|\d[\d.]*)\b)/g;
const LANGUAGES = {
  ".beats": ["//", /(?<comment>(?:^|\s)\/\/.*)|(?<heading>^\s*==.*)|(?<keyword>^\s*(?:on|if|else|elif|feel|secret|event)\b|->.*|^\s*(?:\.\.\.|\*))|(?<string>^\s*\(.*\)\s*$)|(?<mark>\{[^}]*\}|\[[^\]]*\]|^\s*[~!].*| #\w+)|(?<name>^\s*[\p{L}][\p{L} ]*(?: \(.*?\))?:)/gu],
  ".rules": [";", /(?<string>"(?:[^"\\]|\\.)*")|(?<comment>;.*)|(?<heading>(?<=\()def\w+ [^\s()]+)|(?<keyword>=>|(?<=\()(?:template|include|assert|retract|example|counterexample|t(?:and|or|not|oc))\b)|(?<mark>[?@][\w-]+|\{[^}]*\})|(?<name>\bDA\w+)/g],
  ".md": ["", /(?<heading>^#.*)|(?<keyword>^@\w+)|(?<mark>\[[^\]]*\]\([^)]*\))|(?<comment><!--.*-->)/g],
  ".transcript": ["//", /(?<comment>^\/\/.*)|(?<heading>^>.*)|(?<name>^[^\s(][^:]*:)/g],
  ".toml": ["#", TOML],
  ".lock": ["#", TOML],
  ".po": ["#", /(?<comment>^#.*)|(?<keyword>^msg\w+)/g],
  ".csv": ["", /(?<name>(?<=[,;\t])[^,;\t]*$)/g],
};

function colouring(regexp) {
  const matcher = new CM.MatchDecorator({
    regexp,
    decoration: ({ groups }) =>
      CM.Decoration.mark({ class: `is-${Object.keys(groups).find((name) => groups[name])}` }),
  });
  return CM.ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(update) {
        this.marks = matcher.updateDeco(update, this.marks);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}

const offered = CM.Annotation.define();
const marked = CM.StateEffect.define();
const marks = CM.StateField.define({
  create: () => CM.Decoration.none,
  update: (old, change) => change.effects.find((each) => each.is(marked))?.value ?? old.map(change.changes),
  provide: (field) => CM.EditorView.decorations.from(field),
});

// How each file was left, so that going to another file or tab loses no cursor or undo history.
const left = new Map();
const FIELDS = { history: CM.historyField };

export default {
  template: "<div></div>",
  props: { name: String, text: String, suffix: String, readOnly: Boolean, longest: Number },
  emits: ["edited", "moved", "save", "ready"],
  mounted() {
    const [line, pattern] = LANGUAGES[this.suffix];
    this.edits = this.copy = 0;
    const save = () => (this.$emit("save"), true);
    const extensions = [
      CM.basicSetup,
      CM.keymap.of([CM.indentWithTab, { key: "Mod-s", run: save }]),
      CM.indentUnit.of("    "),
      CM.EditorView.lineWrapping,
      CM.EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      CM.EditorState.readOnly.of(this.readOnly),
      CM.EditorState.languageData.of(() => (line ? [{ commentTokens: { line } }] : [])),
      CM.EditorState.changeFilter.of(this.fits),
      CM.EditorView.updateListener.of(this.report),
      colouring(pattern),
      marks,
    ];
    const { json, scrollTo } = left.get(this.name) ?? {};
    const isSame = json?.doc === this.text;
    const anchor = Math.min(json?.selection.ranges[0].head ?? 0, this.text.length);
    const state = isSame
      ? CM.EditorState.fromJSON(json, { extensions }, FIELDS)
      : CM.EditorState.create({ doc: this.text, selection: { anchor }, extensions });
    const place = isSame ? scrollTo : CM.EditorView.scrollIntoView(anchor, { y: "center" });
    this.view = new CM.EditorView({ state, scrollTo: place, parent: this.$el });
    if (json) {
      this.view.focus();
      this.report({ selectionSet: true, state });
    }
    this.$emit("ready");
  },
  beforeUnmount() {
    left.set(this.name, { json: this.view.state.toJSON(FIELDS), scrollTo: this.view.scrollSnapshot() });
    this.view.destroy();
  },
  methods: {
    fits({ newDoc, startState }) {
      if (newDoc.length <= Math.max(this.longest, startState.doc.length)) return true;
      Quasar.Notify.create({ type: "negative", message: "That would make the file too long to edit here." });
      return false;
    },
    report({ docChanged, selectionSet, state, transactions }) {
      if (docChanged && !transactions.some((each) => each.annotation(offered))) {
        this.$emit("edited", state.doc.toString().toWellFormed(), this.copy, ++this.edits);
      }
      if (docChanged || selectionSet) this.$emit("moved", state.doc.lineAt(state.selection.main.head).number);
    },
    // Take the studio's text, unless something was typed that the studio had not seen.
    offer(text, copy, seen) {
      if (seen !== this.edits) return;
      const old = this.view.state.doc.toString();
      const shorter = Math.min(old.length, text.length);
      let from = 0;
      let tail = 0;
      while (from < shorter && old[from] === text[from]) from++;
      while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
      const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
      this.copy = copy;
      this.view.dispatch({ changes, annotations: [offered.of(true), CM.isolateHistory.of("full")], filter: false });
    },
    mark(found) {
      const ranges = found.map(([number, severity, title]) =>
        CM.Decoration.line({ class: `has-${severity}`, attributes: { title } }).range(this.startOf(number)),
      );
      this.view.dispatch({ effects: marked.of(CM.Decoration.set(ranges, true)) });
    },
    visit(number) {
      const anchor = this.startOf(number);
      this.view.dispatch({ selection: { anchor }, effects: CM.EditorView.scrollIntoView(anchor, { y: "center" }) });
      this.view.focus();
    },
    startOf(number) {
      const { doc } = this.view.state;
      return doc.line(Math.min(number, doc.lines)).from;
    },
  },
};
