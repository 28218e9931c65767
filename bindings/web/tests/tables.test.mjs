import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { near, pageTest } from "./harness.mjs";

pageTest("a table reads the same however it was saved or typed", async (app) => {
  const tables = [
    "1.5,-2\n30,4.25\n50,60",
    "\uFEFF# x_m,y_m,w\r\n1.5,-2,7\r\n30,4.25,7\r\n50,60,7\r\n",
    "sep=;\nMy track\n\nX (m);Y (m)\n1,5;-2\n;\n30;4,25\n50;60",
    "id\tposY\tposX\n1\t−2\t1.5\n2\t4.25\t3e1\n3\t60\t50",
    "# x y\n  1.5   -2\n# the hairpin\n 30    4.25\n 50   60\n",
    '"name","x","y"\n"a, b","1,5","-2"\nc,30,"4,25"\n"name","x","y"\nd, 50, +60',
    "```csv\nname,x,y\na,1.5,-2\nb,30,4.25\nc,50,60\nTotal,81.5,62.25\n```",
    "Lap,2024,3\nx,y\n1.5,-2\n30,4.25\n50,60",
    "x,y\n1.5,-2\n# 9,9\n30,4.25\n50,60",
  ];
  for (const table of tables) {
    assert.match(await app.drop("points.csv", table), /3 points .* an open path/, table);
    const points = (await app.design()).path.knots.map(({ at }) => [at.x, at.y, at.z]);
    assert.deepEqual(
      points,
      [
        [1.5, -2, 0],
        [30, 4.25, 0],
        [50, 60, 0],
      ],
      table,
    );
  }
});

pageTest("a bad table names the line and the cause, and keeps the design", async (app) => {
  const design = await app.design();
  /** @type {[string | Buffer, RegExp][]} */
  const tables = [
    ["", /no line has two numbers/],
    ["x,y\n1,2", /one point/],
    ["x,y\n1,2\n\n3,<b>4</b>", /line 4: y is “<b>4<\/b>”, not a number/],
    ["x,y\n1,2O\n3,4\n5,6", /line 2: y is “2O”/],
    ["x,y\n1,2\n#N/A,4\n5,6", /line 3: x is “#N\/A”/],
    ["x,y\n1,2\n3\n5,6", /line 3: y is missing/],
    ["x,y\n1,5,2,5\n3,4", /line 2 has 4 columns/],
    ["x\ty\n1,234\t5\n6\t7", /line 2: the comma in “1,234”/],
    ["a,b,c\n1,2,3\n4,5,6", /line 1: name the columns/],
    ["1,2\n3,1e999", /must be at most/],
    ["1,2\n".repeat(10_001), /more than 10000 points/],
    [Buffer.from("x,y\n1,2\n3,4", "utf16le"), /not UTF-8/],
  ];
  for (const [table, cause] of tables) assert.match(await app.drop("bad.csv", table), cause);
  assert.deepEqual(await app.design(), design);
});

pageTest("a table typed into the dialog can be mended there", async (app) => {
  await app.press("Open…");
  await app.page.getByLabel("Table of points").fill("0,0\n3,four");
  await app.press("Read the table");
  await app.page.getByRole("dialog").getByText("line 2: y is “four”").waitFor();
  await app.page.getByLabel("Table of points").fill("0,0\n3,4");
  await app.press("Read the table");
  await app.page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await app.figure("Length"), 5);
});

if (process.env.ARCWAY_DATA) {
  pageTest("real tracks have their known lengths", async (app) => {
    const tracks = {
      "tracks/Monza.csv": 5790.202,
      "tracks/Suzuka.csv": 5802.884,
      "track3d/kexedit_shuttle.csv": 233.545317,
    };
    for (const [name, length] of Object.entries(tracks)) {
      assert.match(
        await app.drop(name, readFileSync(`${process.env.ARCWAY_DATA}/${name}`)),
        /^Opened/,
      );
      await app.choose("Polyline");
      near(await app.figure("Length"), length);
    }
  });
}
