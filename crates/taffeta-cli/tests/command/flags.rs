//! The commands and flags as they were released. Add to these lists; never take from them.

use crate::Folder;

const RELEASED: [(&str, &str); 5] = [
    ("view", "[SCENE] --set"),
    ("bake", "<SCENE> -o, --output --seconds --fps --size --colliders --snapshot --resume --set"),
    ("bench", "<SCENE> --seconds --from --default-limits --json --set"),
    ("inspect", "<FILE> --json --set"),
    ("scenes", "[NAME] --schema"),
];

#[test]
fn every_released_command_still_takes_its_flags() {
    for (command, flags) in RELEASED {
        let help = Folder::new().run(&format!("{command} -h"));
        // Only the left column: a description may mention another flag.
        let declared = help.lines().filter_map(|line| line.trim().split("  ").next());
        let words =
            declared.flat_map(|line| line.split(' ')).filter_map(|it| it.split("[=").next());
        let words: Vec<&str> = words.collect();
        for flag in flags.split(' ') {
            assert!(words.contains(&flag), "`taffeta {command}` has lost {flag}");
        }
    }
}
