//! What has been read already, by its pixels.

use imageproc::image::RgbImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::OcrError;

/// A few megabytes. Past it, all is forgotten.
const MOST_KEPT: usize = 20_000;

type Key = [u8; 32];

#[derive(Default)]
pub(crate) struct Memo<T> {
    known: FxHashMap<Key, T>,
    pub computed: u64,
}

fn key_of(image: &RgbImage) -> Key {
    Sha256::new().chain_update(image.width().to_le_bytes()).chain_update(image.as_raw()).finalize().into()
}

impl<T: Clone + Send> Memo<T> {
    /// The answer for each image. Those that are new are computed side by side.
    pub fn answers(
        &mut self,
        images: &[&RgbImage],
        compute: impl Fn(&RgbImage) -> Result<T, OcrError> + Sync,
    ) -> Result<Vec<T>, OcrError> {
        if self.known.len() > MOST_KEPT {
            self.known.clear();
        }
        let keys: Vec<Key> = images.iter().map(|image| key_of(image)).collect();
        let new: FxHashMap<&Key, &&RgbImage> =
            keys.iter().zip(images).filter(|(key, _)| !self.known.contains_key(*key)).collect();
        let mut new: Vec<_> = new.into_iter().collect();
        // With the largest first, the threads finish together.
        new.sort_by_key(|(_, image)| std::cmp::Reverse(image.len()));
        let computed: Result<Vec<(Key, T)>, OcrError> = rten::thread_pool()
            .run(|| new.iter().par_bridge().map(|(key, image)| Ok((**key, compute(image)?))).collect());
        self.computed += new.len() as u64;
        self.known.extend(computed?);
        Ok(keys.iter().map(|key| self.known[key].clone()).collect())
    }
}
