//! The scenes that come with Taffeta: one catalogue for the viewer, the tests and the benchmarks.

/// A scene that comes with Taffeta.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// What [`Scene::open`](crate::Scene::open) knows it by.
    pub name: &'static str,
    /// One line on what it shows.
    pub summary: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

/// The pattern that comes with Taffeta: what `pattern` calls it, and its file.
pub(crate) const PATTERN: (&str, &str) = ("shirt", include_str!("../scenes/shirt.json"));

/// Every built-in scene.
pub fn builtins() -> &'static [Builtin] {
    &[
        Builtin {
            name: "curtain",
            summary: "A mass-spring curtain in a breeze that turns about",
            text: include_str!("../scenes/curtain.toml"),
        },
        Builtin {
            name: "flag",
            summary: "A flag in gusty wind",
            text: include_str!("../scenes/flag.toml"),
        },
        Builtin {
            name: "drape",
            summary: "Silk falls on a sphere, which turns and winds it up",
            text: include_str!("../scenes/drape.toml"),
        },
        Builtin {
            name: "tablecloth",
            summary: "Cotton falls over the edges and corners of a table",
            text: include_str!("../scenes/tablecloth.toml"),
        },
        Builtin {
            name: "pile",
            summary: "A long strip folds onto the floor",
            text: include_str!("../scenes/pile.toml"),
        },
        Builtin {
            name: "twist",
            summary: "A strip is wrung by its ends",
            text: include_str!("../scenes/twist.toml"),
        },
        Builtin {
            name: "trampoline",
            summary: "Balls are poured on pinned cloth",
            text: include_str!("../scenes/trampoline.toml"),
        },
        Builtin {
            name: "dancer",
            summary: "A figure dances in a skirt and a cape",
            text: include_str!("../scenes/dancer.toml"),
        },
        Builtin {
            name: "shirt",
            summary: "A shirt sews itself onto the dancer",
            text: include_str!("../scenes/shirt.toml"),
        },
        Builtin {
            name: "pillow",
            summary: "A ball is dropped on a pillow of two sewn squares",
            text: include_str!("../scenes/pillow.toml"),
        },
        Builtin {
            name: "washing",
            summary: "Washing flaps on a line, which sags and sways with it",
            text: include_str!("../scenes/washing.toml"),
        },
        Builtin {
            name: "parachute",
            summary: "A crate hangs from a parachute by eight cords, and lands",
            text: include_str!("../scenes/parachute.toml"),
        },
        Builtin {
            name: "banner",
            summary: "A heavy ball tears through a silk banner",
            text: include_str!("../scenes/banner.toml"),
        },
        Builtin {
            name: "ponytail",
            summary: "The dancer has a ponytail of 150 strands",
            text: include_str!("../scenes/ponytail.toml"),
        },
        Builtin {
            name: "sheet",
            summary: "The benchmark: a stiff square swings from two corners in a vacuum",
            text: include_str!("../scenes/sheet.toml"),
        },
        Builtin {
            name: "bounce",
            summary: "Squares bounce between four walls",
            text: include_str!("../scenes/bounce.toml"),
        },
    ]
}
