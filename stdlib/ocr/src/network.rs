//! Running one of the two models on an image.

use imageproc::image::RgbImage;
use rten::{Model, ModelOptions};
use rten_tensor::{NdTensor, Tensor};

use crate::OcrError;

pub(crate) struct Network {
    pub model: Model,
}

impl Network {
    pub fn load(content: Vec<u8>) -> Result<Network, OcrError> {
        let model = ModelOptions::with_all_ops().prepack_weights(true).load(content).map_err(OcrError::model)?;
        Ok(Network { model })
    }

    /// The image's last column and row are repeated up to this size.
    pub fn run(&self, image: &RgbImage, width: usize, height: usize) -> Result<Tensor<f32>, OcrError> {
        let rows: Vec<&[[u8; 3]]> = image.as_raw().as_chunks().0.chunks(image.width() as usize).collect();
        let mut planes = Vec::with_capacity(3 * width * height);
        for channel in [2, 1, 0] {
            for y in 0..height {
                let row = rows[y.min(rows.len() - 1)];
                let level = |pixel: &[u8; 3]| f32::from(pixel[channel]) / 127.5 - 1.0;
                planes.extend(row.iter().map(level));
                planes.extend(std::iter::repeat_n(level(&row[row.len() - 1]), width - row.len()));
            }
        }
        let input = NdTensor::from_data([1, 3, height, width], planes);
        self.model.run_one(input.into(), None).map_err(OcrError::model)?.try_into().map_err(OcrError::model)
    }
}
