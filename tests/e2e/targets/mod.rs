//! Which element some words reach, on markup as sites and component libraries write it.

truetap_tests::suite!(targets: rows, layers, hover, fields, labels, libraries, gestures);
