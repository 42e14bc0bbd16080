# Freeze R's answers, so that the tests can use them without R.
#
# Run from the top of the project:  Rscript tests/r/freeze.R
# It needs MASS and car (Debian: r-cran-mass and r-cran-car). It writes one NAME.json for each
# data set, and NAME.csv for the seeded sets. Each JSON file names the versions that made it.

library(MASS)

# ---- Data sets: the group in the first column, then the predictors ----

crab_rows <- read.csv("data/crabs.csv")
crab_sizes <- crab_rows[c("FL", "RW", "CL", "CW", "BD")]

read_penguins <- function() {
  raw <- read.csv("data/penguins_raw.csv", check.names = FALSE)
  rows <- data.frame(
    group = sub(" .*", "", raw$Species),
    culmen_length = raw$`Culmen Length (mm)`, culmen_depth = raw$`Culmen Depth (mm)`,
    flipper_length = raw$`Flipper Length (mm)`, body_mass = raw$`Body Mass (g)`
  )
  rows[complete.cases(rows) & raw$Sex %in% c("MALE", "FEMALE"), ]
}

# Overlapping groups of unequal size and spread, in shuffled order. With `decoy`, x1 is a noisy
# sum of x2 and x3: it enters a stepwise search first, and leaves once those two are in.
seeded <- function(name, seed, sizes, p, decoy = FALSE) {
  set.seed(seed)
  k <- sample(rep(seq_along(sizes), sizes))
  centres <- matrix(rnorm(length(sizes) * p, sd = 0.7), ncol = p)
  if (decoy) centres[, 2:3] <- centres[, 2:3] + seq_along(sizes)
  X <- centres[k, , drop = FALSE] + matrix(rnorm(length(k) * p), ncol = p) * (0.7 + 0.15 * k)
  if (decoy) X[, 1] <- X[, 2] + X[, 3] + rnorm(length(k))
  colnames(X) <- paste0("x", seq_len(p))
  path <- sprintf("tests/r/%s.csv", name)
  write.csv(data.frame(group = letters[k], round(X, 2)), path, row.names = FALSE, quote = FALSE)
  read.csv(path)
}

data_sets <- list(
  crabs_two = data.frame(group = crab_rows$sp, crab_sizes),
  crabs_plane = data.frame(group = crab_rows$sp, crab_sizes[c("FL", "CW")]),
  crabs_four = data.frame(group = paste0(crab_rows$sp, crab_rows$sex), crab_sizes),
  penguins = read_penguins(),
  decoy_two = seeded("decoy_two", 7, c(60, 30), p = 4, decoy = TRUE),
  decoy_four = seeded("decoy_four", 21, c(35, 12, 25, 18), p = 5, decoy = TRUE),
  fewer_predictors_than_axes = seeded("fewer_predictors_than_axes", 3, c(12, 6, 9, 15), p = 2),
  one_predictor = seeded("one_predictor", 7, c(14, 5, 9), p = 1)
)

# ---- Classification ----

# Every row's group is kept, as one digit a row. Posteriors are kept for `rows` only.
classify <- function(fit, X, y, prior, rows) {
  keep <- function(result) list(
    posterior = result$posterior[rows, ],
    predicted = paste(as.integer(result$class), collapse = "")
  )
  list(
    apparent = keep(predict(fit(X, y, prior = prior), X)),
    leave_one_out = keep(fit(X, y, prior = prior, CV = TRUE))
  )
}

# ---- Fisher's axes ----

within_residuals <- function(X, y) as.matrix(residuals(lm(X ~ y)))

wilks_lambda <- function(X, y) {
  if (ncol(X) > 1) return(summary(manova(X ~ y), test = "Wilks")$stats[1, "Wilks"])
  squares <- anova(lm(X ~ y))$`Sum Sq`
  squares[2] / sum(squares)
}

mass_axes <- function(model, X, rows) list(
  scaling = model$scaling, svd = I(model$svd), scores = predict(model, X)$x[rows, , drop = FALSE]
)

# With the sample proportions as priors, MASS's axes are Fisher's.
describe_axes <- function(X, y) {
  model <- lda(X, y)
  scores <- predict(model, X)$x
  r <- ncol(scores)
  g <- nlevels(y)
  inside <- within_residuals(X, y)
  wilks <- sapply(1:r, function(j) wilks_lambda(scores[, j:r, drop = FALSE], y))
  chi2 <- -(nrow(X) - 1 - (ncol(X) + g) / 2) * log(wilks)
  df <- (ncol(X) - 1:r + 1) * (g - 1:r)
  list(
    manova_wilks = wilks_lambda(X, y),
    wilks = data.frame(wilks, chi2, df, p = pchisq(chi2, df, lower.tail = FALSE)),
    canonical_correlations = I(cancor(X, model.matrix(~y)[, -1])$cor),
    standardized = model$scaling * sqrt(colSums(inside^2) / (nrow(X) - g)),
    structure = cor(inside, within_residuals(scores, y)),
    total_structure = cor(X, scores),
    centroids = predict(model, model$means)$x
  )
}

# ---- Tests ----

equal_means <- function(X, y) do.call(rbind, lapply(colnames(X), function(name) {
  table <- anova(lm(X[, name] ~ y))
  data.frame(
    wilks = wilks_lambda(X[, name, drop = FALSE], y), F = table$`F value`[1],
    df1 = table$Df[1], df2 = table$Df[2], p = table$`Pr(>F)`[1]
  )
}))

# With one predictor, all four tests are the one-way ANOVA, and no VIF is above 1.
manova_tests <- function(X, y) {
  tests <- c("Wilks", "Pillai", "Hotelling-Lawley", "Roy")
  table <- t(sapply(tests, function(test) summary(manova(X ~ y), test = test)$stats[1, -1]))
  setNames(as.data.frame(table), c("value", "F", "df1", "df2", "p"))
}

# A VIF does not depend on the response, so any will do.
inflation <- function(X, y) {
  of <- function(columns) I(car::vif(lm(response ~ ., data.frame(response = seq_along(y), columns))))
  list(all_rows = of(X), within = of(within_residuals(X, y)))
}

shapiro <- function(X, y) {
  cases <- expand.grid(predictor = colnames(X), group = levels(y), stringsAsFactors = FALSE)
  tests <- Map(function(name, k) shapiro.test(X[y == k, name]), cases$predictor, cases$group)
  cbind(cases, W = sapply(tests, `[[`, "statistic"), p = sapply(tests, `[[`, "p.value"))
}

mardia <- function(X, y) do.call(rbind, lapply(levels(y), function(k) {
  centred <- scale(X[y == k, , drop = FALSE], scale = FALSE)
  n <- nrow(centred)
  p <- ncol(centred)
  products <- centred %*% solve(crossprod(centred) / n, t(centred))
  skewness <- mean(products^3)
  kurtosis <- mean(diag(products)^2)
  small <- if (n < 20) (p + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (p + 1) - 6)) else 1
  chi2 <- small * n * skewness / 6
  z <- (kurtosis - p * (p + 2)) / sqrt(8 * p * (p + 2) / n)
  data.frame(
    skewness, chi2, p_skewness = pchisq(chi2, p * (p + 1) * (p + 2) / 6, lower.tail = FALSE),
    kurtosis, z, p_kurtosis = 2 * pnorm(-abs(z))
  )
}))

# Box's F approximation has two forms. The sign of c2 - c1^2 chooses between them.
box_m <- function(X, y) {
  p <- ncol(X)
  g <- nlevels(y)
  v <- as.vector(table(y)) - 1
  each <- sapply(levels(y), function(k) log(det(cov(X[y == k, , drop = FALSE]))))
  M <- sum(v) * log(det(crossprod(within_residuals(X, y)) / sum(v))) - sum(v * each)
  c1 <- (sum(1 / v) - 1 / sum(v)) * (2 * p^2 + 3 * p - 1) / (6 * (p + 1) * (g - 1))
  c2 <- (sum(1 / v^2) - 1 / sum(v)^2) * (p - 1) * (p + 2) / (6 * (g - 1))
  df1 <- p * (p + 1) * (g - 1) / 2
  df2 <- (df1 + 2) / abs(c2 - c1^2)
  b <- df2 / (1 - c1 + 2 / df2)
  ratio <- if (c2 > c1^2) M * (1 - c1 - df1 / df2) / df1 else df2 * M / (df1 * (b - M))
  chi2 <- M * (1 - c1)
  list(form = if (c2 > c1^2) "first" else "second", result = list(
    M = M, chi2 = chi2, df = df1, p = pchisq(chi2, df1, lower.tail = FALSE),
    F = ratio, df1 = df1, df2 = df2, p_F = pf(ratio, df1, df2, lower.tail = FALSE)
  ))
}

# ---- Stepwise selection ----

# The partial F test is an analysis of covariance: do the groups still differ in this predictor,
# once the other chosen predictors are accounted for?
partial_tests <- function(candidates, chosen, X, y) do.call(rbind, lapply(candidates, function(name) {
  others <- cbind(1, X[, setdiff(chosen, name), drop = FALSE])
  table <- anova(lm(X[, name] ~ others), lm(X[, name] ~ others + y))
  data.frame(predictor = name, F = table$F[2], p = table$`Pr(>F)`[2])
}))

stepwise <- function(X, y, enter, remove) {
  chosen <- character()
  steps <- NULL
  repeat {
    inside <- partial_tests(chosen, chosen, X, y)
    outside <- partial_tests(setdiff(colnames(X), chosen), chosen, X, y)
    if (any(inside$F < remove)) {
      step <- cbind(inside[which.min(inside$F), ], action = "remove")
      chosen <- setdiff(chosen, step$predictor)
    } else if (any(outside$F >= enter)) {
      step <- cbind(outside[which.max(outside$F), ], action = "enter")
      chosen <- c(chosen, step$predictor)
    } else {
      return(list(enter = enter, remove = remove, steps = steps))
    }
    steps <- rbind(steps, cbind(step, wilks = wilks_lambda(X[, chosen, drop = FALSE], y)))
  }
}

# ---- Write it down ----

# A list becomes an object, a matrix an array of rows, and I(x) an array even with one value.
json <- function(x, indent = "") {
  if (is.list(x)) {
    inner <- paste0(indent, " ")
    values <- if (is.data.frame(x)) lapply(x, I) else x
    entries <- sprintf('%s"%s": %s', inner, names(x), sapply(values, json, inner))
    return(sprintf("{\n%s\n%s}", paste(entries, collapse = ",\n"), indent))
  }
  if (is.matrix(x)) return(sprintf("[%s]", toString(apply(x, 1, function(row) json(I(row))))))
  text <- if (is.character(x)) sprintf('"%s"', x) else sprintf("%.12g", x)
  if (inherits(x, "AsIs")) sprintf("[%s]", toString(text)) else text
}

freeze <- function(rows_and_groups) {
  X <- as.matrix(rows_and_groups[-1])
  y <- factor(rows_and_groups$group)
  everyone <- factor(rep("all rows", nrow(X)))
  sample_priors <- as.vector(table(y)) / length(y)
  given_priors <- prop.table(seq_len(nlevels(y))^2)
  # Six evenly spaced rows, and the six that LDA is least sure about.
  unsure <- order(apply(predict(lda(X, y), X)$posterior, 1, max))[1:6]
  rows <- sort(union(round(seq(1, nrow(X), length.out = 6)), unsure))
  under <- function(prior) list(
    priors = I(prior),
    lda = classify(lda, X, y, prior, rows),
    qda = classify(qda, X, y, prior, rows),
    axes = mass_axes(lda(X, y, prior = prior), X, rows)
  )
  list(
    made_by = sprintf("R %s, MASS %s and car %s", getRversion(), packageVersion("MASS"), packageVersion("car")),
    groups = I(levels(y)), predictors = I(colnames(X)), rows = I(rows - 1),
    default_priors = I(lda(X, y)$prior),
    table = unclass(table(y, predict(lda(X, y), X)$class)),
    sample = under(sample_priors), given = under(given_priors),
    fisher = describe_axes(X, y), equal_means = equal_means(X, y), shapiro = shapiro(X, y),
    mardia = mardia(X, y), box_m = box_m(X, y),
    all_rows = list(shapiro = shapiro(X, everyone), mardia = mardia(X, everyone)),
    manova = if (ncol(X) > 1) manova_tests(X, y) else "one predictor",
    vif = if (ncol(X) > 1) inflation(X, y) else "one predictor",
    stepwise = list(usual = stepwise(X, y, 3.84, 2.71), lenient = stepwise(X, y, 1.5, 1))
  )
}

for (name in names(data_sets)) {
  writeLines(json(freeze(data_sets[[name]])), sprintf("tests/r/%s.json", name))
}
