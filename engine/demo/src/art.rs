//! Product pictures: a thing's drawing, in its colour, placed in a scene.

use include_dir::{Dir, include_dir};

use crate::catalog::Product;

static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/art");

pub const SCENES: [&str; 3] = ["studio", "shelf", "detail"];

pub fn picture(product: &Product, scene: &str) -> Option<String> {
    let drawing = |path: String| ART.get_file(path)?.contents_utf8();
    let thing = drawing(format!("things/{}.svg", product.kind))?;
    let colour = product.colour();
    let palette =
        format!("--body:{};--shade:{};--light:{};--wall:{}", colour.body, colour.shade, colour.light, colour.wall);
    Some(drawing(format!("scenes/{scene}.svg"))?.replace("{palette}", &palette).replace("{thing}", thing))
}
