//! How a character wears a cloth.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use taffeta::{Bind, Fit, Fitting, Inertia, MaxDistance, Mesh, Skin, Wear, Weights};

use crate::error::{Error, FOR_WORN_CLOTH, Result, Under, not_negative, positive, refuse_given};
use crate::schema::{Need, each_required};
use crate::selection::vertex_colors;
use crate::{OneOr, PlacementKeys, assign};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Need("fit at_joint clearance skin_joint max_distance backstop layer inertia blend", "worn_by"))]
pub struct WearKeys<Name> {
    /// The wearer's pose that the mesh was made for: "rest" (the default), or "start". That is the
    /// first pose of its clip or, where a program poses it, the pose that it has been given.
    pub fit: Option<FitName>,
    /// The wearer's joint to put the middle of the cloth's top opening at, such as the hips for the
    /// waist of a skirt. `translate` then counts from there.
    pub at_joint: Option<Name>,
    /// Scales the cloth about the middle of its top opening, until all of that opening is this far
    /// outside the wearer's body, in m.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub clearance: Option<f32>,
    /// The wearer's joint that the whole cloth takes its weights from, such as the hips for a wide
    /// skirt. By default it has its own weights, or those of the nearest point of the body.
    pub skin_joint: Option<Name>,
    /// How far worn cloth may stray from where the skin would take it, in m: one distance, or one
    /// that varies over the cloth. Any distance by default.
    #[schemars(extend("unbounded" = true))]
    pub max_distance: Option<Distances>,
    /// How far worn cloth may sink toward the body from where the skin would take it, in m. Any
    /// distance by default.
    #[schemars(range(min = 0))]
    pub backstop: Option<f32>,
    /// Worn cloth starts outside its wearer's garments of lower layers, wherever its mesh is; 0 by
    /// default. Garments of one layer keep the order of their meshes.
    pub layer: Option<u32>,
    /// How much of its wearer's motion worn cloth feels; all of it by default.
    pub inertia: Option<InertiaKeys>,
    /// Where worn cloth is drawn: from 0, where the skin would take it, to 1, as it is simulated. 1 by default.
    #[schemars(range(min = 0, max = 1))]
    pub blend: Option<f32>,
}

/// How much of the motion of its wearer's trunk a garment feels. The rest takes it along unshaken.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InertiaKeys {
    /// The share of the trunk's speed; 1 by default.
    #[schemars(range(min = 0, max = 1))]
    linear: Option<f32>,
    /// The share of its turning; 1 by default.
    #[schemars(range(min = 0, max = 1))]
    angular: Option<f32>,
    /// The most speed that is felt, in m/s; any by default.
    #[schemars(range(min = 0))]
    max_speed: Option<f32>,
    /// The most turning that is felt, in rad/s; any by default.
    #[schemars(range(min = 0))]
    max_angular_speed: Option<f32>,
    /// The share of the felt motion that calm air and `damping` go along with; 0 by default. At 1, steady
    /// running blows nothing back.
    #[schemars(range(min = 0, max = 1))]
    local_space: Option<f32>,
}

impl InertiaKeys {
    pub fn inertia(&self) -> Result<Inertia> {
        let mut inertia = Inertia::default();
        assign(&mut inertia.linear, self.linear);
        assign(&mut inertia.angular, self.angular);
        assign(&mut inertia.local_space, self.local_space);
        (inertia.max_speed, inertia.max_angular_speed) = (self.max_speed, self.max_angular_speed);
        inertia.validate()?;
        Ok(inertia)
    }
}

pub enum Distances {
    All(f32),
    /// One for each vertex. Only a program can give these.
    Each(Vec<f32>),
    Varying(MaxDistanceKeys),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FitName {
    Rest,
    Start,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(
    extend("oneOf" = each_required(&["graded", "painted"])),
    transform = Need("channel", "painted")
)]
pub struct MaxDistanceKeys {
    /// From 0 at the pins to this at the vertex farthest from them, in m.
    #[schemars(range(min = 0))]
    pub graded: Option<f32>,
    /// From 0 where the vertex colour's channel is 0 to this where it is 1, in m.
    #[schemars(range(min = 0))]
    pub painted: Option<f32>,
    /// The channel that is painted; "red" by default, which serves for shades of grey too.
    pub channel: Option<ChannelName>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChannelName {
    Red,
    Green,
    Blue,
    Alpha,
}

impl<Name> WearKeys<Name> {
    pub fn refuse_unworn(&self) -> Result<()> {
        let Self {
            fit,
            at_joint,
            clearance,
            skin_joint,
            max_distance,
            backstop,
            layer,
            inertia,
            blend,
        } = self;
        let given = [
            ("fit", fit.is_some()),
            ("at_joint", at_joint.is_some()),
            ("clearance", clearance.is_some()),
            ("skin_joint", skin_joint.is_some()),
            ("max_distance", max_distance.is_some()),
            ("backstop", backstop.is_some()),
            ("layer", layer.is_some()),
            ("inertia", inertia.is_some()),
            ("blend", blend.is_some()),
        ];
        refuse_given(&given, FOR_WORN_CLOTH)
    }

    pub fn fit(&self) -> Fit {
        match self.fit {
            None | Some(FitName::Rest) => Fit::Rest,
            Some(FitName::Start) => Fit::Start,
        }
    }

    /// For a program's characters, which have no clip to start with.
    pub(crate) fn posed_fit(&self) -> Fit {
        Some(self.fit()).filter(|&fit| fit != Fit::Start).unwrap_or(Fit::Posed)
    }

    /// Whether [`place`](Self::place) has anything to do.
    pub fn is_placed(&self) -> bool {
        self.at_joint.is_some() || self.clearance.is_some()
    }

    /// Applies `at_joint`, which names this `joint`, and `clearance` to a mesh that has had its own
    /// `placement`. The two will then be made `growth` times as large.
    pub fn place(
        &self,
        mesh: &mut Mesh,
        placement: &PlacementKeys,
        (fitting, joint): (&Fitting, Option<u32>),
        growth: f32,
    ) -> Result<()> {
        if let Some(joint) = joint {
            fitting.move_to_joint(mesh, joint).under("at_joint")?;
            let offset =
                PlacementKeys { scale: None, rotate: None, translate: placement.translate };
            offset.placement()?.apply(&mut mesh.positions)?;
        }
        if let Some(clearance) = self.clearance {
            let clearance = positive(clearance, " m").under("clearance")?;
            fitting.scale_to_clear(mesh, clearance / growth).under("clearance")?;
        }
        Ok(())
    }

    /// Whether it reads the vertex colours.
    pub fn is_painted(&self) -> bool {
        matches!(&self.max_distance, Some(Distances::Varying(keys)) if keys.painted.is_some())
    }

    pub fn wear(&self, garment: Garment) -> Result<Wear> {
        let on_joint =
            |joint| Skin::new(vec![Bind::rigid(joint)], vec![Weights::whole(0); garment.vertices]);
        let mut wear = Wear::default();
        (wear.fit, wear.layer) = (self.fit(), self.layer.unwrap_or_default());
        wear.backstop =
            self.backstop.map(|it| not_negative(it, " m")).transpose().under("backstop")?;
        wear.max_distance = match &self.max_distance {
            None => Ok(MaxDistance::Unlimited),
            Some(Distances::All(all)) => not_negative(*all, " m")
                .map(|all| MaxDistance::Painted(vec![all; garment.vertices])),
            Some(Distances::Each(each)) => Ok(MaxDistance::Painted(each.clone())),
            Some(Distances::Varying(keys)) => keys.max_distance(&garment),
        }
        .under("max_distance")?;
        assign(
            &mut wear.inertia,
            self.inertia.as_ref().map(InertiaKeys::inertia).transpose().under("inertia")?,
        );
        assign(&mut wear.blend, self.blend);
        wear.skin = garment.skin_joint.map(on_joint).or(garment.skin);
        Ok(wear)
    }
}

/// What the keys need to know of the cloth.
pub struct Garment<'a> {
    pub vertices: usize,
    pub colors: Option<&'a [[f32; 4]]>,
    pub has_pins: bool,
    /// Its own weights.
    pub skin: Option<Skin>,
    /// The place of the joint that `skin_joint` names.
    pub skin_joint: Option<u32>,
}

impl MaxDistanceKeys {
    fn max_distance(&self, garment: &Garment) -> Result<MaxDistance> {
        match (self.graded, self.painted) {
            (Some(farthest), None) => {
                refuse_given(&[("channel", self.channel.is_some())], "this key is for `painted`")?;
                if !garment.has_pins {
                    return Err(Error::invalid("it grows from the pins, and the cloth has none"))
                        .under("graded");
                }
                Ok(MaxDistance::Graded(not_negative(farthest, " m").under("graded")?))
            }
            (None, Some(most)) => {
                let most = not_negative(most, " m").under("painted")?;
                let channel = self.channel.unwrap_or(ChannelName::Red) as usize;
                let colors = vertex_colors(garment.colors).under("painted")?;
                Ok(MaxDistance::Painted(colors.iter().map(|color| most * color[channel]).collect()))
            }
            _ => Err(Error::invalid("needs either `graded` or `painted`")),
        }
    }
}

impl<'de> Deserialize<'de> for Distances {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(DistancesVisitor)
    }
}

struct DistancesVisitor;

impl<'de> Visitor<'de> for DistancesVisitor {
    type Value = Distances;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a distance (m) or a table")
    }

    fn visit_i64<E: de::Error>(self, all: i64) -> std::result::Result<Distances, E> {
        Ok(Distances::All(all as f32))
    }

    fn visit_f64<E: de::Error>(self, all: f64) -> std::result::Result<Distances, E> {
        Ok(Distances::All(all as f32))
    }

    fn visit_bytes<E: de::Error>(self, each: &[u8]) -> std::result::Result<Distances, E> {
        Ok(Distances::Each(bytemuck::pod_collect_to_vec(each)))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> std::result::Result<Distances, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Distances::Varying)
    }
}

impl JsonSchema for Distances {
    fn schema_name() -> Cow<'static, str> {
        "Distances".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OneOr::<f32, MaxDistanceKeys>::json_schema(generator)
    }
}
