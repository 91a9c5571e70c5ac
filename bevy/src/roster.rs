//! Keeps the things in Taffeta's world in step with the entities that describe them.

use crate::ClothError;
use crate::components::Outcome;
use crate::model::Scene;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes as BindPoses;
use bevy::prelude::*;
use std::collections::BTreeMap;
use taffeta::World;

/// What one entity's component became.
pub trait Thing: Sized {
    type Component: Component + Clone + PartialEq;

    /// Takes in where its entity is in this frame.
    fn follow(&mut self, world: &mut World, scene: &Scene, entity: Entity) -> Outcome<()>;

    fn remove(self, world: Option<&mut World>, scene: &mut Scene, entity: Entity);
}

/// The entities with one of the plugin's components, and the means to tell them of errors.
#[derive(SystemParam)]
pub struct Entities<'w, 's, C: Component> {
    pub described: Query<'w, 's, (Entity, Ref<'static, C>, Has<ClothError>)>,
    mesh_events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    bind_events: MessageReader<'w, 's, AssetEvent<BindPoses>>,
    commands: Commands<'w, 's>,
}

impl<C: Component> Entities<'_, '_, C> {
    fn report(&mut self, entity: Entity, error: Box<dyn std::error::Error>) {
        error!("{entity} is not simulated: {error}");
        self.commands.entity(entity).try_insert(ClothError(error.to_string()));
    }
}

/// The mesh and the skin that an entity has.
#[derive(PartialEq)]
struct Source {
    mesh: Option<AssetId<Mesh>>,
    skin: Option<(AssetId<BindPoses>, Vec<Entity>)>,
}

impl Source {
    fn of(scene: &Scene, entity: Entity) -> Self {
        let skin = scene.skins.get(entity).ok();
        Self {
            mesh: scene.handles.get(entity).ok().map(|handle| handle.id()),
            skin: skin.map(|skin| (skin.inverse_bindposes.id(), skin.joints.clone())),
        }
    }
}

struct Entry<T: Thing> {
    component: T::Component,
    /// The app's own mesh, which cloth replaces.
    original: Option<AssetId<Mesh>>,
    /// As the plugin left it.
    source: Source,
    /// `None` if it was refused.
    thing: Option<T>,
}

pub struct Roster<T: Thing>(BTreeMap<Entity, Entry<T>>);

impl<T: Thing> Default for Roster<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Thing> Roster<T> {
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(&entity)?.thing.as_ref()
    }

    pub fn has_tried(&self, entity: Entity) -> bool {
        self.0.contains_key(&entity)
    }

    pub fn things(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.0.iter().filter_map(|(&entity, entry)| Some((entity, entry.thing.as_ref()?)))
    }

    /// Forgets the entities that are gone or changed, and those whose component is `outdated`.
    pub fn prune(
        &mut self,
        mut world: Option<&mut World>,
        scene: &mut Scene,
        entities: &mut Entities<T::Component>,
        outdated: impl Fn(&T::Component) -> bool,
    ) {
        let meshes = modified(&mut entities.mesh_events);
        let binds = modified(&mut entities.bind_events);
        let is_stale = |&entity: &Entity, entry: &mut Entry<T>| {
            let Ok((_, component, has_error)) = entities.described.get(entity) else { return true };
            outdated(&entry.component)
                || (component.is_changed() && *component != entry.component)
                || (entry.thing.is_none() && !has_error)
                || entry.source != Source::of(scene, entity)
                || entry.original.is_some_and(|mesh| meshes.contains(&mesh))
                || entry.source.skin.as_ref().is_some_and(|skin| binds.contains(&skin.0))
        };
        for (entity, entry) in Vec::from_iter(self.0.extract_if(.., is_stale)) {
            match (entry.thing, entities.commands.get_entity(entity)) {
                (Some(thing), _) => thing.remove(world.as_deref_mut(), scene, entity),
                (None, Ok(mut refused)) => _ = refused.try_remove::<ClothError>(),
                (None, Err(_)) => {}
            }
        }
    }

    /// Tries each entity that is new. `add` gives `None` for one that must wait.
    pub fn admit(
        &mut self,
        scene: &mut Scene,
        entities: &mut Entities<T::Component>,
        mut add: impl FnMut(&mut Scene, Entity, &T::Component) -> Outcome<Option<T>>,
    ) {
        let new = entities.described.iter().filter(|it| !self.has_tried(it.0));
        for (entity, component) in Vec::from_iter(new.map(|it| (it.0, T::Component::clone(&it.1))))
        {
            let original = Source::of(scene, entity).mesh;
            let Some(added) = add(scene, entity, &component).transpose() else { continue };
            let thing = added.map_err(|error| entities.report(entity, error)).ok();
            let source = Source::of(scene, entity);
            self.0.insert(entity, Entry { component, original, source, thing });
        }
    }

    pub fn follow(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        entities: &mut Entities<T::Component>,
    ) {
        for (&entity, entry) in &mut self.0 {
            if let Some(Err(error)) = entry.thing.as_mut().map(|it| it.follow(world, scene, entity))
                && let Some(thing) = entry.thing.take()
            {
                entities.report(entity, error);
                thing.remove(Some(world), scene, entity);
                entry.source = Source::of(scene, entity);
            }
        }
    }
}

fn modified<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> Vec<AssetId<A>> {
    let id = |event: &AssetEvent<A>| match event {
        AssetEvent::Modified { id } => Some(*id),
        _ => None,
    };
    events.read().filter_map(id).collect()
}
