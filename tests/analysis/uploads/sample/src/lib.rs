pub fn first(items: &[u32]) -> u32 {
    *items.first().unwrap()
}
