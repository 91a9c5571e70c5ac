const examples = ["flag", "cape", "washing"].map((name) => `examples/${name}/index.html`);
const input = ["index.html", ...examples];

export default { build: { rolldownOptions: { input } } };
