use std::fmt::Debug;

use taffeta::{Cloth, Collider};
use taffeta_pattern::{Error, Pattern};

record! { Pattern: Clone + Debug + Send + Sync;
    const DEFAULT_EDGE_LENGTH: f32;
    fn from_json(text: &str) -> Result<Pattern, Error>;
    fn sew(pattern: &Pattern, edge_length: f32, around: &[Collider]) -> Result<Cloth, Error>;
    fn unsewn(pattern: &Pattern, edge_length: f32) -> Result<(Cloth, Vec<[u32; 2]>), Error>;
}

const _: fn(Error) -> Box<dyn std::error::Error + Send + Sync> = |error| Box::new(error);

record! { Error: Debug;
    variant Pattern(String);
    variant Engine(taffeta::Error);
}
