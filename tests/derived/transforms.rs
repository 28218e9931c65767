//! Affine transforms.

use arcway::CurveKind;
use arcway::glam::{DAffine3, DMat3, DQuat, DVec3, dvec3};
use proptest::prelude::*;

use crate::common::{Random, bake, bezier, seeded};
use crate::{every_kind, ring};

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_kind_has_an_exact_image_with_the_same_t(seed: u64, closed: bool) {
        let mut random = Random(seed ^ 1);
        let [x, y, z, shift] = [(); 4].map(|()| random.point(3.0));
        let turn = DQuat::from_scaled_axis(x);
        let similar = |scale| DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, shift);
        let skewed = DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), shift);
        let flattened = DAffine3::from_scale(dvec3(1.0, 0.0, 1.0));
        for curve in every_kind(seed, closed) {
            for (transform, keeps_kind) in
                [(similar(2.5), true), (similar(-0.3), true), (skewed, false), (flattened, false)]
            {
                let image = curve.transformed(&transform).unwrap();
                prop_assert!(!keeps_kind || image.kind() == curve.kind());
                prop_assert_eq!(image.segment_count(), curve.segment_count());
                for t in (0..=7 * curve.segment_count()).map(|step| step as f64 / 7.0) {
                    let miss = image.position(t).distance(transform.transform_point3(curve.position(t)));
                    prop_assert!(miss < 1e-11, "{miss} on {:?}", curve.kind());
                }
            }
        }
    }
}

#[test]
fn uneven_scale_gives_true_distances() {
    let path = bake(&bezier(&[[0., 0., 0.], [0., 2., 0.], [2., 4., 0.], [4., 4., 0.]]));
    let wide = path.transformed(&DAffine3::from_scale(dvec3(3.0, 1.0, 1.0))).unwrap();
    let error = wide.report().max_error + 1e-8;
    assert_eq!(wide.curve().kind(), CurveKind::Bezier);
    assert!(
        (path.length() - 6.195_471_95).abs() < 1e-8 && (wide.length() - 13.254_498_9).abs() < 1e-7
    );
    assert_eq!(wide.position(wide.length()), dvec3(12.0, 4.0, 0.0));
    assert!(wide.position(5.0).distance(dvec3(3.866_913_31, 2.788_526_2, 0.0)) <= error);
    assert!(wide.tangent(5.0).distance(dvec3(0.950_819_98, 0.309_744_034, 0.0)) <= 3e-4);
    let closest = wide.closest(dvec3(4.0, 0.0, 0.0)).unwrap();
    assert!(
        (closest.distance - 4.118_992_86).abs() <= error
            && (closest.gap - 2.673_697_17).abs() <= error
    );
    assert!(closest.position.distance(dvec3(3.036_664_2, 2.494_121_22, 0.0)) <= error + 1e-7);
}

#[test]
fn a_stretched_circle_has_the_perimeter_of_an_ellipse() {
    let ellipse = bake(&ring(1.0)).transformed(&DAffine3::from_scale(dvec3(2.0, 1.0, 1.0)));
    // 8 E(3/4), with E the complete elliptic integral of the second kind.
    assert!((ellipse.unwrap().length() - 9.688_448_220_547_675).abs() < 1e-11);
}

#[test]
fn a_bad_transform_is_named() {
    let error = ring(1.0).transformed(&DAffine3::from_scale(DVec3::NAN)).unwrap_err();
    assert!(error.to_string().contains("transform[0]"), "{error}");
}
