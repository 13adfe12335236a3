//! NASM's map file: where each section and label lies.

#[derive(Default)]
pub struct Map {
    /// The address of the image's first byte, in the terms of `Section::start` and `labels`.
    pub origin: u32,
    pub sections: Vec<Section>,
    pub labels: Vec<(String, u32)>,
    pub constants: Vec<(String, i64)>,
}

pub struct Section {
    pub name: String,
    pub start: u32,
    pub length: u32,
    /// The address that its code was assembled for.
    assumed_start: u32,
}

impl Map {
    /// The ORG, or the `vstart=` that stands in for it.
    pub fn assumed_origin(&self) -> u32 {
        let first = self.sections.iter().find(|section| section.length > 0);
        let at_origin = first.filter(|section| section.start == self.origin);
        at_origin.map_or(self.origin, |section| section.assumed_start)
    }
}

pub fn parse(text: &str) -> Map {
    let mut map = Map::default();
    let mut heading = "";
    for row in text.lines() {
        match row.strip_prefix("-- ") {
            Some(title) => heading = title.trim_end_matches(['-', ' ']),
            // Column titles are not hexadecimal, and so drop out.
            None => _ = add_row(&mut map, heading, row),
        }
    }
    map
}

fn add_row(map: &mut Map, heading: &str, row: &str) -> Option<()> {
    let hex = |digits| u32::from_str_radix(digits, 16).ok();
    match (heading, &*row.split_whitespace().collect::<Vec<_>>()) {
        ("Program origin", [origin]) => map.origin = hex(origin)?,
        ("Sections (summary)", [assumed_start, start, _stop, length, _class, name]) => {
            map.sections.push(Section {
                name: name.to_string(),
                start: hex(start)?,
                length: hex(length)?,
                assumed_start: hex(assumed_start)?,
            });
        }
        ("Symbols", [value, name]) => {
            let value = u64::from_str_radix(value, 16).ok()?;
            map.constants.push((name.to_string(), value as i64));
        }
        ("Symbols", [real, _assumed, name]) => map.labels.push((name.to_string(), hex(real)?)),
        _ => {}
    }
    Some(())
}
