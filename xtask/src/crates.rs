//! Installs the engine as a user would, in a new crate outside the checkout, and runs the README's
//! example there.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// From what `cargo package` makes, and by a git URL.
pub fn test() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let package = ["package", "--quiet", "--allow-dirty", "--no-verify", "--package", "taffeta"];
    shell::run(shell::cargo().args(package))?;
    let archive = shell::target().join(format!("package/taffeta-{VERSION}.crate"));
    shell::run(Command::new("tar").arg("-xzf").arg(archive).arg("-C").arg(outside.path()))?;

    let url = commit_to(&outside.path().join("taffeta.git"))?;
    for source in [format!("path = \"../taffeta-{VERSION}\""), format!("git = {url:?}")] {
        run_example(&outside.path().join("newcomer"), &source)
            .with_context(|| format!("the README's example fails with taffeta = {{ {source} }}"))?;
    }
    Ok(())
}

/// Returns the URL of a new repository with the checkout's files. The checkout's own may be shallow,
/// or lack the newest edits.
pub fn commit_to(repository: &Path) -> Result<String> {
    shell::run(Command::new("git").args(["init", "--quiet", "--bare"]).arg(repository))?;
    let identity = ["-c", "user.name=Taffeta", "-c", "user.email=", "-c", "commit.gpgsign=false"];
    for step in [&["add", "--all"][..], &["commit", "--quiet", "--message", "Test"]] {
        let mut git = Command::new("git");
        git.current_dir(shell::root()).env("GIT_DIR", repository).env("GIT_WORK_TREE", ".");
        shell::run(git.args(identity).args(step))?;
    }
    let path = repository.to_string_lossy().replace('\\', "/");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

/// The README's first block of code in a language.
pub fn readme_example(language: &str) -> Result<String> {
    let readme = fs::read_to_string(shell::root().join("README.md"))?;
    let rest = readme.split(&format!("```{language}")).nth(1);
    let example = rest.and_then(|rest| rest.split("```").next());
    example.map(String::from).with_context(|| format!("the README has no example in {language}"))
}

fn run_example(folder: &Path, source: &str) -> Result<()> {
    let manifest = format!(
        "[package]\nname = \"newcomer\"\nedition = \"2024\"\n\n\
         [dependencies]\ntaffeta = {{ {source} }}\n\n[profile.dev]\ndebug = false\nincremental = false\n"
    );
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("src/main.rs"), readme_example("rust")?)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    // Another project's new release must not fail this test.
    fs::copy(shell::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

    let mut run = shell::cargo();
    run.current_dir(folder).args(["run", "--quiet", "--target-dir"]);
    let printed = shell::output(run.arg(shell::target().join("newcomer")))?;
    // The sheet starts level, and has swung down by the time that the example prints.
    let height = printed.split(", ").nth(1).and_then(|y| y.parse::<f32>().ok());
    ensure!(height.is_some_and(|y| (-1.1..-0.3).contains(&y)), "it printed {printed:?}");
    Ok(())
}
