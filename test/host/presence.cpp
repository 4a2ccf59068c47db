namespace suri::test {

/// The host is always there.
bool deviceIsPresent() {
    return true;
}

} // namespace suri::test
