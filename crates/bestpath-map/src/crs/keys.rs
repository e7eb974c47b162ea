//! The WKT of a system that a GeoTIFF spells out key by key.

use bestpath_io::read::GeoKeys;
use bestpath_io::read::geo_keys::{ANGULAR_UNIT, GEOGRAPHIC, VERTICAL};

use super::epsg;

const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const MAJOR_AXIS: u16 = 2057;
const MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const SHIFT: u16 = 2062;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const UNIT_SIZE: u16 = 3077;
const VERTICAL_UNIT: u16 = 4099;
pub const FOOT: f64 = 0.3048;
pub const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// Each parameter, with the keys in which writers put it.
const LATITUDE: &[u16] = &[3081, 3085, 3089];
const LONGITUDE: &[u16] = &[3080, 3084, 3088, 3095];
const SCALE: &[u16] = &[3092, 3093];
const EASTING: &[u16] = &[3082, 3086, 3090];
const NORTHING: &[u16] = &[3083, 3087, 3091];
const PARALLELS: [u16; 2] = [3078, 3079];

/// The metres in a projected system's unit, if the keys say.
pub fn unit(keys: &GeoKeys) -> Option<f64> {
    match keys.short(LINEAR_UNIT)? {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        9036 => Some(1000.0),
        _ => keys.double(UNIT_SIZE),
    }
}

/// The metres in a unit of height, if the keys name it or a system of heights in feet.
pub fn height_unit(keys: &GeoKeys) -> Option<f64> {
    match (keys.short(VERTICAL_UNIT), keys.short(VERTICAL)) {
        (Some(9001), _) | (None, Some(5703)) => Some(1.0),
        (Some(9002), _) | (None, Some(5754 | 6130 | 8050 | 8228)) => Some(FOOT),
        (Some(9003), _) | (None, Some(5702 | 6360 | 8052)) => Some(SURVEY_FOOT),
        _ => None,
    }
}

/// `None` where the keys say something that is not known here.
pub fn wkt(keys: &GeoKeys) -> Option<String> {
    if let Some(cited) = keys.wkt() {
        return Some(cited.into());
    }
    let globe = globe(keys).filter(|_| matches!(keys.short(ANGULAR_UNIT), None | Some(9102 | 9122)))?;
    if keys.is_geographic() {
        return Some(globe);
    }
    let ((method, parameters), unit) = (projection(keys)?, unit(keys)?);
    let parameters: String =
        parameters.iter().map(|(name, value)| format!("PARAMETER[\"{name}\",{value}],")).collect();
    Some(format!("PROJCS[\"unnamed\",{globe},PROJECTION[\"{method}\"],{parameters}UNIT[\"unit\",{unit}]]"))
}

fn globe(keys: &GeoKeys) -> Option<String> {
    // The system on a datum 6xxx has the code 4xxx.
    let code =
        keys.code(GEOGRAPHIC).or(keys.code(DATUM).filter(|code| code / 1000 == 6).map(|code| code - 2000));
    let own_meridian = keys.code(MERIDIAN).is_some_and(|code| code != 8901)
        || keys.double(MERIDIAN_LONGITUDE).is_some_and(|longitude| longitude != 0.0);
    if own_meridian {
        return None;
    } else if let Some(known) = code.and_then(epsg::find) {
        return Some(known.wkt);
    }
    let major = keys.double(MAJOR_AXIS)?;
    let from_minor = |minor: f64| if minor == major { 0.0 } else { major / (major - minor) };
    let flattening = keys.double(INVERSE_FLATTENING).or(keys.double(MINOR_AXIS).map(from_minor))?;
    let shift: Vec<_> = keys.numbers(SHIFT).iter().map(f64::to_string).collect();
    let shift = if shift.is_empty() { String::new() } else { format!(",TOWGS84[{}]", shift.join(",")) };
    Some(format!(
        "GEOGCS[\"unnamed\",DATUM[\"unnamed\",SPHEROID[\"unnamed\",{major},{flattening}]{shift}],\
         PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]"
    ))
}

fn projection(keys: &GeoKeys) -> Option<(&'static str, Vec<(&'static str, f64)>)> {
    let value = |among: &[u16]| among.iter().find_map(|&key| keys.double(key));
    let [mut latitude, mut longitude, mut easting, mut northing] =
        [LATITUDE, LONGITUDE, EASTING, NORTHING].map(|among| value(among).unwrap_or(0.0));
    let (mut scale, mut method) = (value(SCALE), keys.short(METHOD));
    // The zones of UTM, north and then south.
    if let Some(code @ (16001..=16060 | 16101..=16160)) = keys.short(PROJECTION) {
        (latitude, longitude, scale) = (0.0, f64::from(code % 100) * 6.0 - 183.0, Some(0.9996));
        (easting, northing) = (500_000.0 / unit(keys)?, if code > 16100 { 1e7 / unit(keys)? } else { 0.0 });
        method = Some(1);
    }
    let [first, second] = PARALLELS.map(|key| keys.double(key));
    let (name, about_centre) = match method? {
        1 => ("Transverse_Mercator", false),
        7 if first.is_some() => ("Mercator_2SP", false),
        7 => ("Mercator_1SP", false),
        8 => ("Lambert_Conformal_Conic_2SP", false),
        9 => ("Lambert_Conformal_Conic_1SP", false),
        10 => ("Lambert_Azimuthal_Equal_Area", true),
        11 => ("Albers_Conic_Equal_Area", true),
        12 => ("Azimuthal_Equidistant", true),
        15 => ("Polar_Stereographic", false),
        16 => ("Oblique_Stereographic", false),
        24 => ("Sinusoidal", true),
        _ => return None,
    };
    let origin = if about_centre {
        ["latitude_of_center", "longitude_of_center"]
    } else {
        ["latitude_of_origin", "central_meridian"]
    };
    let parameters = [
        (origin[0], Some(latitude).filter(|_| name != "Sinusoidal")),
        (origin[1], Some(longitude)),
        ("standard_parallel_1", first),
        ("standard_parallel_2", second),
        ("scale_factor", scale),
        ("false_easting", Some(easting)),
        ("false_northing", Some(northing)),
    ];
    Some((name, parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()))
}
