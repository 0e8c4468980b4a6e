use crate::assert_outcomes;

#[test]
fn titles_and_notes_are_passed_over() {
    let titles = [
        "Quotes\n",
        "Quotes,,\n,,\n",
        "Quotes, March\n",
        "Quotes\nExported,2024-03-01\nAuthor:,Ada\n\n",
        "# made by a script,do not edit\n",
    ];
    for title in titles {
        assert_outcomes(&[(&format!("{title}name,zip,city\nAda,00501,Rome"), "name¦zip¦city / Ada¦00501¦Rome")]);
    }
    assert_outcomes(&[
        ("Logins\nuser,password,role\nada,secret,admin", "user¦password¦role / ada¦secret¦admin"),
        ("Logins\n\nuser,password\nada,secret", "user¦password / ada¦secret"),
        ("Logins for the shop\nuser,password\nada,secret", "user¦password / ada¦secret"),
    ]);
}

#[test]
fn an_unusual_header_is_still_the_header() {
    assert_outcomes(&[
        ("# of items,name\n3,Ada", "# of items¦name / 3¦Ada"),
        ("name:,zip:\nAda,1", "name:¦zip: / Ada¦1"),
        ("name, zip\nAda,1\nBo,2", "name¦zip / Ada¦1 / Bo¦2"),
        ("name\n\nAda\nBo", "name / Ada / Bo"),
        ("a,b,c\nx\ny\nz,1,2", "a¦b¦c / x¦¦ / y¦¦ / z¦1¦2"),
    ]);
}

#[test]
fn a_data_row_is_not_taken_for_the_header() {
    assert_outcomes(&[
        ("Ada,00501\nBo,10115", "error: line 1 should name the columns, but \"00501\" looks like data"),
        ("ada@example.com,x\nbo@example.com,y", "error: line 1 should name the columns"),
        ("name,\nAda,Rome\nBo,Oslo", "error: line 1: \"name\" could be a title or the header"),
        ("name,,\nAda,1,x\nBo,2,y", "error: line 1: \"name\" could be a title or the header"),
        ("full name\nAda\nSmith, John\nDoe, Jane", "error: line 1: \"full name\" could be a title"),
        ("a, b\nx,y,z\nq,r,s", "error: line 1: \"a, b\" could be a title"),
        ("a,b\nx,y,z\nq,r,s", "error: line 2 is longer than the header on line 1: \"z\" is in column C"),
    ]);
}

#[test]
fn a_title_is_not_taken_for_the_header() {
    assert_outcomes(&[
        ("Zip codes to try\n\nzip\n00501", "error: line 1: \"Zip codes to try\" could be a title"),
        ("Quotes, March\nname,zip\nAda,00501", "error: line 1: \"Quotes, March\" could be a title"),
    ]);
}

#[test]
fn a_broken_header_is_explained() {
    assert_outcomes(&[
        ("a,b, a\n1,2,3", "error: line 1: columns A and C are both named \"a\""),
        ("a,,c\n1,,3\n4,5,6", "error: line 3: \"5\" is in column B, which has no name in the header on line 1"),
        ("a,b\n,\n", "error: there are no rows below the header on line 1"),
        ("", "error: there are no rows; "),
        (";;;\n\n", "error: there are no rows; "),
    ]);
}
