const input = ["index.html", "examples/flag/index.html", "examples/cape/index.html"];

export default { build: { rolldownOptions: { input } } };
