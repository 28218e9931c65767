use arcway::{BakeOptions, Curve, Path, glam::dvec3};

fn main() -> arcway::Result<()> {
    let curve = Curve::polyline(&[dvec3(0., 0., 0.), dvec3(3., 4., 0.)], false)?;
    println!("{:.0}", Path::bake(&curve, &BakeOptions::default())?.length());
    Ok(())
}
