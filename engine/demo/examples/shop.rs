//! Serves the shop until Ctrl-C: `cargo run -p truetap-demo --example shop [PORT]`.

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port = std::env::args().nth(1).map_or(Ok(7700), |port| port.parse())?;
    let shop = truetap_demo::Shop::start(port).await?;
    println!("The shop is at {}", shop.url());
    Ok(tokio::signal::ctrl_c().await?)
}
