//! What a bot is shown, and how to keep it.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use crate::list::collect;
use crate::{Tile, World, raw};

impl World {
    /// The seeds on the other half, which are the ones that this team can take.
    pub fn enemy_seeds(&self) -> Vec<Tile> {
        unsafe { collect(self.seeds.len(), |out, room| raw::foray_world_enemy_seeds(self, out, room)) }
    }
}

/// A world that is yours to keep, from `world.to_owned()` or from a model. It works as a `&World`.
pub struct OwnedWorld(pub(crate) *const World);

impl ToOwned for World {
    type Owned = OwnedWorld;

    fn to_owned(&self) -> OwnedWorld {
        OwnedWorld(unsafe { raw::foray_world_copy(self) })
    }
}

impl Deref for OwnedWorld {
    type Target = World;

    fn deref(&self) -> &World {
        unsafe { &*self.0 }
    }
}

impl Borrow<World> for OwnedWorld {
    fn borrow(&self) -> &World {
        self
    }
}

impl Clone for OwnedWorld {
    fn clone(&self) -> OwnedWorld {
        World::to_owned(self)
    }
}

impl fmt::Debug for OwnedWorld {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        World::fmt(self, out)
    }
}

impl Drop for OwnedWorld {
    fn drop(&mut self) {
        unsafe { raw::foray_world_free(self.0) }
    }
}
